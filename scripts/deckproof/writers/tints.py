"""What a reading page keeps of a deck's styles: colours and emphasis, which may carry meaning."""

import re

_RULE = re.compile(r"@[^{};]*\{(?:[^{}]|\{[^{}]*\})*\}|([^{};]+)\{([^{}]*)\}")
_OF_ONE_CLASS = re.compile(
    r"(?:(?:\.reveal|\.slides?|\.page|section) +)*((?:span|div|p)?\.([\w-]+))"
)
_KEPT = re.compile(r"(color|background(-color)?|font-(weight|style)|text-decoration)\s*:")
_HIDING = re.compile(r"display\s*:\s*none")


def tints(css: str, scope: str, classes: set[str]) -> str:
    """The variables, and the rules for these classes, as they hold within the selector `scope`."""
    found = []
    for selectors, body in _RULE.findall(re.sub(r"/\*.*?\*/", "", css, flags=re.S)):
        rules = [rule.strip() for rule in body.split(";") if "url(" not in rule]
        for selector in map(str.strip, selectors.split(",")):
            if selector == ":root":
                found.append((scope, [rule for rule in rules if rule.startswith("--")]))
            elif (simple := _OF_ONE_CLASS.fullmatch(selector)) and simple[2] in classes:
                found.append((f"{scope} {simple[1]}", list(filter(_HIDING.match, rules))))
                own_ground = f"{scope}:not(.has-ground) {simple[1]}"
                found.append((own_ground, list(filter(_KEPT.match, rules))))
    return "".join(f"{selector}{{{';'.join(rules)}}}\n" for selector, rules in found if rules)
