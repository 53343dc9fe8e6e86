// An element's text as it is read out. A formula keeps its structure, so 10³ is not "103".
const RAISED = Object.fromEntries([..."0123456789+−"].map((sign, at) => [sign, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"[at]]));
const grouped = (text) => (/^[\p{L}\d.]+$/u.test(text) ? text : `(${text})`);
const raised = (text) => ([...text].every((sign) => RAISED[sign]) ? text.replace(/./g, (sign) => RAISED[sign]) : `^${grouped(text)}`);
const FORMULAS = {
  msup: (base, power) => base + raised(power),
  msub: (base, index) => `${base}_${grouped(index)}`,
  msubsup: (base, index, power) => `${base}_${grouped(index)}${raised(power)}`,
  mfrac: (top, bottom) => `${grouped(top)}/${grouped(bottom)}`,
  msqrt: (...parts) => `√${grouped(parts.join(""))}`,
};

function spoken(root) {
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (!node.matches?.(":not(.katex-html, .notes, .page-foot, .frame:not(.shown), .fragment:not(.visible), [hidden], style, script)")) return "";
    const parts = [...node.childNodes].map(read);
    const gap = node.matches("p, li, div, br, td, th, h1, h2, h3") ? " " : "";
    return (FORMULAS[node.localName]?.(...parts) ?? parts.join("")) + gap;
  };
  return read(root).replace(/\s+/g, " ").trim();
}
