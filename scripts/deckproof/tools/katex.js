// Reads a list of [tex, displayed], and writes {html, words} or {error, near} for each.
const { default: katex } = await import(Deno.args[0]);
const formulas = await new Response(Deno.stdin.readable).json();

function trust({ command }) {
  // KaTeX would print a refused command in red and carry on.
  if (command !== "\\htmlData" && command !== "\\htmlClass") {
    throw new Error(`${command} is not available`);
  }
  return true;
}

function typeset([source, displayMode]) {
  // KaTeX would print an environment's vertical position as text.
  const tex = source
    .replace(/(\\begin\{(?:aligned|gathered|array)\})\s*\[[tcb]\]/g, "$1")
    // As in Quarto, a line has a number only if \tag gives it one.
    .replace(/(\\(?:begin|end)\{(?:align|alignat|equation|gather))\}/g, "$1*}")
    .replace(/(\\(?:begin|end))\{multline\*?\}/g, "$1{gather*}")
    .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}")
    .replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}");
  // MathJax, which Quarto uses, has these and KaTeX does not.
  const macros = {
    "\\mbox": "\\text",
    "\\label": "\\@firstoftwo{}{#1}",
    "\\require": "\\@firstoftwo{}{#1}",
    "\\class": "\\htmlClass",
    "\\hfill": "",
  };
  try {
    const html = katex
      .renderToString(tex, { displayMode, macros, trust, strict: "ignore" })
      .replace(/<annotation.*<\/annotation>/s, "");
    return { html, words: html.match(/<math.*<\/math>/s)[0].replace(/<[^>]*>/g, "") };
  } catch (error) {
    const near = error.position === undefined ? "" : tex.substr(error.position, error.length);
    return { error: error.rawMessage ?? error.message, near };
  }
}

await new Response(JSON.stringify(formulas.map(typeset))).body.pipeTo(Deno.stdout.writable);
