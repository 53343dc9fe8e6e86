// The speaker view, and the key that shows where each number comes from.
Reveal.registerPlugin(RevealNotes);

// The speaker view is a document of its own, without the styles for math and notes.
window.addEventListener("message", ({ data, source }) => {
  if (typeof data !== "string" || !data.startsWith('{"namespace":"reveal-notes"')) return;
  const style = document.getElementById("deckproof-shared-style");
  if (!source.document.getElementById(style.id)) source.document.head.append(style.cloneNode(true));
});

Reveal.registerPlugin({
  id: "deckproof-trace",
  init(deck) {
    const origins = JSON.parse(document.getElementById("deckproof-origins").textContent);
    const page = document.documentElement;
    const tip = Object.assign(document.createElement("div"), { id: "origin", hidden: true });
    tip.setAttribute("role", "status");
    document.body.append(tip);
    const numbers = [...document.querySelectorAll(".slides [data-number]")];

    deck.addKeyBinding({ keyCode: 84, key: "T", description: "Trace the computed numbers" }, () => {
      const tracing = page.classList.toggle("tracing");
      for (const number of numbers) {
        if (tracing) number.tabIndex = 0;
        else number.removeAttribute("tabindex");
      }
      tip.hidden = true;
    });

    function explain({ target }) {
      const name = page.classList.contains("tracing") && target.closest?.("[data-number]")?.dataset.number;
      tip.hidden = !name;
      if (name) tip.textContent = origins[name];
    }
    document.addEventListener("pointerover", explain);
    document.addEventListener("focusin", explain);
  },
});
