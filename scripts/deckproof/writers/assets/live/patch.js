// Changes slides in place, and says which one to be on.
// Quarto's scripts prepare these as the page loads, so a slide that holds one needs a reload.
const PREPARED = "script, .panel-tabset, [data-code-line-numbers], .code-annotation-code, .mermaid-js, .r-fit-text, .footer, [data-later-src], [data-later-background-video], [data-later-background-iframe]";
const OF_REVEAL = /^(id|hidden|aria-hidden|tabindex|data-(index-.|fragment|previous-indexv))$/;
const slideIds = () => [...document.querySelectorAll(".slides section[id]:not(.stack)")].map(({ id }) => id);
const sectionOf = (id) => document.querySelector(`.slides section[id="${CSS.escape(id)}"]`);

function replaceSlide(slide, fresh) {
  const frames = [...slide.querySelectorAll(".slider input")].map(({ value }) => value);
  const standing = ["past", "present", "future"].filter((name) => slide.classList.contains(name));
  const { display, top } = slide.style;
  slide.getAttributeNames().filter((name) => !OF_REVEAL.test(name)).forEach((name) => slide.removeAttribute(name));
  for (const { name, value } of fresh.attributes) slide.setAttribute(name, value);
  slide.classList.add(...standing);
  Object.assign(slide.style, { display, top });
  slide.replaceChildren(...fresh.childNodes);
  return () => slide.querySelectorAll(".slider input").forEach((control, at) => {
    control.value = frames[at] ?? control.value;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

// Returns whether that could be done.
function replaceSlides(slides) {
  const pairs = Object.entries(slides).map(([id, html]) => {
    const holder = Object.assign(document.createElement("template"), { innerHTML: html });
    return [sectionOf(id), holder.content.firstElementChild];
  });
  const needsLoading = (slide) => !slide || slide.matches(PREPARED) || slide.querySelector(PREPARED);
  if (Reveal.isScrollView() || pairs.flat().some(needsLoading)) return false;
  const title = (slide) => slide.querySelector("h1, h2")?.textContent;
  if (Reveal.hasPlugin("menu") && pairs.some(([slide, fresh]) => title(slide) !== title(fresh))) return false;
  const [open, { f: step = -1 }] = [Reveal.getCurrentSlide(), Reveal.getIndices()];
  for (const [slide, fresh] of pairs) {
    const restoreSliders = replaceSlide(slide, fresh);
    Reveal.syncSlide(slide);
    if (slide !== open) continue;
    Reveal.navigateFragment(step);
    restoreSliders();
    slide.querySelectorAll("img").forEach((image) => image.addEventListener("load", Reveal.layout));
    Reveal.layout();
  }
  return true;
}

// The slide that was edited; or, if the open one is gone, the one that has taken its place.
function destination(edited, ids) {
  const [open, before] = [Reveal.getCurrentSlide().id, slideIds()];
  if (edited.length) return edited.includes(open) ? open : edited[0];
  if (ids.includes(open) || !ids.length) return open;
  const survivor = before.slice(0, before.indexOf(open)).findLast((id) => ids.includes(id));
  return ids[Math.min(ids.indexOf(survivor) + 1, ids.length - 1)];
}
