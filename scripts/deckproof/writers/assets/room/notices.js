// A line of text at the top of the window. With no choices, it goes by itself.
const NOTICE_MILLISECONDS = 8000;

const dismiss = (name) => document.querySelector(`#notices > [data-name="${name}"]`)?.remove();

function notify(text, choices = {}, name = "last") {
  dismiss(name);
  const notice = Object.assign(document.createElement("p"), { textContent: text });
  notice.dataset.name = name;
  for (const [word, act] of Object.entries(choices)) {
    const button = notice.appendChild(Object.assign(document.createElement("button"), { textContent: word }));
    button.addEventListener("click", () => {
      if (name === "last") notice.remove();
      act();
    });
  }
  if (!notice.children.length) setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
  document.getElementById("notices").append(notice);
}
