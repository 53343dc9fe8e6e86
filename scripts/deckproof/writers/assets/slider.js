// In a deck, a slider also follows the steps, and the speaker view.
Reveal.registerPlugin({
  id: "deckproof-slider",
  init(deck) {
    const sliders = [...document.querySelectorAll("figure.slider")];
    const stepsTaken = new Map();

    // Each of reveal's steps inside a slider stands for its next key frame.
    function followSteps() {
      for (const slider of sliders) {
        const steps = slider.querySelectorAll(".key-step.visible").length;
        if (stepsTaken.get(slider) === steps) continue;
        stepsTaken.set(slider, steps);
        const frames = [...slider.querySelectorAll(".frame")];
        showFrame(slider, frames.indexOf(slider.querySelectorAll(".frame.key")[steps]));
      }
    }

    sliders.forEach((slider, number) => {
      const control = slider.querySelector("input");
      control.addEventListener("input", () => {
        // From the speaker view, move the audience's slider too.
        if (window.parent !== window) {
          const move = { namespace: "deckproof", slider: number, frame: control.valueAsNumber };
          window.parent.opener?.postMessage(JSON.stringify(move), "*");
        }
      });
      // Arrow keys stay with the slider; a clicker's keys go back to the deck.
      control.addEventListener("keydown", (event) => {
        const turn = { PageDown: deck.next, " ": deck.next, PageUp: deck.prev, Escape() {} }[event.key];
        if (!turn) return;
        event.preventDefault();
        event.stopPropagation();
        control.blur();
        turn();
      });
    });

    window.addEventListener("message", ({ data }) => {
      if (typeof data !== "string" || !data.startsWith('{"namespace":"deckproof"')) return;
      const move = JSON.parse(data);
      showFrame(sliders[move.slider], move.frame);
    });
    for (const event of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"]) {
      deck.on(event, followSteps);
    }
  },
});
