// Added to served pages: reload on a new draft, and show what is wrong with the last save.
// The address holds the slide and the step, so a reload comes back to them.
(() => {
  const banner = Object.assign(document.createElement("pre"), { id: "deckproof-status", hidden: true });
  banner.setAttribute("role", "alert");
  banner.style.cssText =
    "position:fixed;z-index:999;inset:auto 0 0;max-height:45vh;overflow:auto;margin:0;" +
    "padding:12px 20px;color:#fff;font:15px/1.4 monospace;white-space:pre-wrap";
  document.body.append(banner);

  // A browser allows few connections to one address, so only pages in view keep one.
  let stream;
  function listen() {
    stream?.close();
    if (document.hidden) return;
    stream = new EventSource("/.status");
    stream.onmessage = ({ data }) => {
      const { version, error, warning } = JSON.parse(data);
      if (version !== "VERSION") return location.reload();
      banner.textContent = error || warning;
      banner.hidden = !banner.textContent;
      banner.style.background = error ? "#8c2415" : "#6b4a0c";
    };
  }
  document.addEventListener("visibilitychange", listen);
  listen();
})();
