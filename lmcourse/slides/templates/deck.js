// Only the browser knows how large its fonts are, so it is here that each slide is made to fit.
const fits = (body) => body.scrollHeight <= body.clientHeight + 1 && body.scrollWidth <= body.clientWidth + 1;

function shrink(body, smallest) {
  for (let zoom = body.parentElement.matches(".title, .figure, .widget") ? 1 : 1.24; zoom >= smallest; zoom -= 0.04) {
    body.style.zoom = zoom;
    if (fits(body)) return true;
  }
  return false;
}

// How many of the parts end within the slide, and at least one.
function fitting(body, parts) {
  body.style.zoom = 1;
  const bottom = body.getBoundingClientRect().bottom;
  return Math.max(1, parts.filter((part) => part.getBoundingClientRect().bottom <= bottom).length);
}

// Gives each row its own copy of a merged cell, so that a table can be cut between any two rows.
function unmerge(row) {
  for (const cell of row.querySelectorAll(":scope > [rowspan]")) {
    if (cell.rowSpan < 2) continue;
    const copy = cell.cloneNode(true);
    copy.classList.add("repeated");
    copy.rowSpan -= 1;
    cell.rowSpan = 1;
    row.nextElementSibling?.insertBefore(copy, row.nextElementSibling.cells[cell.cellIndex] ?? null);
  }
}

function rowsOf(item) {
  const wholes = item.querySelectorAll(":scope > :is(ul, ol, blockquote), tbody");
  return wholes.length === 1 ? [...wholes[0].children] : [];
}

// Cuts the list or table that runs off the slide in two.
function cutRows(body, item) {
  const rest = item.cloneNode(true);
  const kept = fitting(body, rowsOf(item));
  rest.classList.remove("joined");
  for (const row of rowsOf(item).slice(kept)) row.remove();
  for (const row of rowsOf(rest).slice(0, kept)) {
    if (row.parentElement.matches("ol")) row.parentElement.start += 1;
    row.remove();
  }
  if (rowsOf(rest).length) item.after(rest);
}

// A little too much is set smaller. More goes on to another slide, cut if possible before an item that is not joined to the last.
function fit(slide) {
  const body = slide.querySelector(".body");
  const sheet = body.parentElement;
  if (shrink(body, sheet.matches(".points, .derivation") ? 0.99 : sheet.matches(".code") ? 0.91 : 0.2)) return;
  if (body.scrollWidth > body.clientWidth + 1 && shrink(body, 0.83)) return; // no cut would make it narrower
  const items = [...body.children];
  let cut = fitting(body, items);
  const lastNot = (kinds) => items.findLastIndex((item, at) => at > 0 && at <= cut && !item.matches(kinds));
  const free = [".joined, .leans", ".joined"].map(lastNot).find((at) => at > 0);
  const long = items.slice(0, free ?? cut + 1).find((item) => rowsOf(item).length > 1 && item.offsetHeight > 0.95 * body.clientHeight);
  if (long) {
    cutRows(body, long);
    cut = items.indexOf(long) + 1;
  } else if (free) cut = free;
  else if (items[cut]?.matches(".caption")) { // it stays with its result, unless that would then be too small
    if (items[cut - 2]?.querySelector("pre, table")) cut -= 1;
    else if (shrink(body, 0.8)) return;
  }
  const moved = [...body.children].slice(cut);
  for (const item of moved) item.remove();
  shrink(body, 0.2);
  if (!moved.length) return;
  slide.dataset.timing = Math.round(slide.dataset.timing / 2);
  const rest = slide.cloneNode(true);
  rest.querySelector(".body").replaceChildren(...moved);
  moved[0].classList.remove("fragment");
  slide.after(rest);
  fit(rest);
}

addEventListener("load", () => {
  document.querySelectorAll(".sheet tbody > tr").forEach(unmerge);
  for (const image of document.querySelectorAll(".figure:has(.caption) .picture img")) {
    image.closest(".sheet").classList.toggle("upright", image.naturalWidth < 1.65 * image.naturalHeight);
  }
  for (const slide of document.querySelectorAll(".slides > section")) {
    slide.style.display = "block";
    fit(slide);
  }
  for (const slide of document.querySelectorAll(".slides > section")) slide.style.display = "";
  Reveal.initialize({
    width: 1280, height: 720, margin: 0, center: false, hash: true, slideNumber: "c/t", transition: "none",
    controls: false, scrollActivationWidth: null, plugins: [RevealNotes],
  });
});

addEventListener("beforeprint", () => {
  const sheets = [...document.querySelectorAll(".slides .sheet")];
  document.getElementById("handout").replaceChildren(...sheets.map((sheet) => sheet.cloneNode(true)));
});
