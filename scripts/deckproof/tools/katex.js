// Reads {macros, formulas} and writes a list with {html} or {error, near} for each formula.
// A fault in the macros gives one {error, line} instead.
const { default: katex } = await import(Deno.args[0]);
const request = await new Response(Deno.stdin.readable).json();

function trust({ command }) {
  // KaTeX would print a refused command in red and carry on.
  if (command !== "\\htmlData" && command !== "\\htmlClass") {
    throw new Error(`${command} is not available`);
  }
  return true;
}

function typeset([source, displayMode], macros) {
  // KaTeX would print an environment's vertical position as text.
  const tex = source.replace(/(\\begin\{(?:aligned|gathered|array)\})\s*\[[tcb]\]/g, "$1");
  try {
    return { html: katex.renderToString(tex, { displayMode, macros, trust, strict: "ignore" }) };
  } catch (error) {
    const near = error.position === undefined ? "" : tex.substr(error.position, error.length);
    return { error: error.rawMessage ?? error.message, near };
  }
}

function answer() {
  const macros = {};
  // KaTeX has hundreds of names of its own, such as \blue. The course's definition wins.
  const definitions = request.macros.replace(/\\(re)?newcommand/g, "\\providecommand");
  try {
    katex.renderToString(definitions, { macros, globalGroup: true, trust, strict: "ignore" });
  } catch (error) {
    const line = definitions.slice(0, error.position + 1 || undefined).trimEnd().split("\n").length;
    return { error: error.rawMessage ?? error.message, line };
  }
  return request.formulas.map((formula) => typeset(formula, { ...macros }));
}

await new Response(JSON.stringify(answer())).body.pipeTo(Deno.stdout.writable);
