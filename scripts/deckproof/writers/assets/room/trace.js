// The key that shows where each number comes from.
const origins = () => JSON.parse(document.getElementById("deckproof-origins").textContent);
const tip = document.getElementById("origin");

function toggleTracing() {
  const isTracing = document.documentElement.classList.toggle("tracing");
  for (const number of document.querySelectorAll(".slides [data-number]")) {
    if (isTracing) number.tabIndex = 0;
    else number.removeAttribute("tabindex");
  }
  tip.hidden = true;
}

function explain({ target }) {
  const isTracing = document.documentElement.matches(".tracing") && !Reveal.isPaused();
  const number = target.closest?.("[data-number]") ?? document.activeElement; // a resting mouse must not hide it
  const name = isTracing && number.dataset.number;
  tip.hidden = !name;
  if (name) tip.textContent = origins()[name];
}

document.addEventListener("pointerover", explain);
document.addEventListener("focusin", explain);
on("slidechanged paused overviewshown", () => (tip.hidden = true));
on("ready", () => Reveal.addKeyBinding({ keyCode: 84, key: "T", description: "Trace the computed numbers" }, toggleTracing));
