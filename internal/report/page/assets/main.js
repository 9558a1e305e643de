// The page: it builds a kernel's view when that is first opened, and hands
// keys and links to the kernel that the reader is in.

const sections = [...document.querySelectorAll("details.kernel")];
const views = new Map();
let active = sections.find(section => section.open && dataOf(section));

function dataOf(section) {
  return section.querySelector(":scope > script");
}

// viewOf resolves to the section's view, or to undefined if it has no code.
function viewOf(section) {
  if (!views.has(section)) views.set(section, buildView(section));
  return views.get(section);
}

async function buildView(section) {
  if (!dataOf(section)) return undefined;
  try {
    return new View(await readKernel(dataOf(section)), section, direction => leave(section, direction));
  } catch (error) {
    section.append(el("p", "trouble", `This browser cannot show the code: ${error}`));
    throw error;
  }
}

function enter(section) {
  active = section;
  section.open = true;
  return viewOf(section);
}

// leave goes on to the nearest change in another kernel, or round to the other
// end. With no section it starts from the edge of the page.
async function leave(section, direction) {
  const ordered = direction > 0 ? sections : sections.toReversed(), here = ordered.indexOf(section) + 1;
  const next = [...ordered.slice(here), ...ordered.slice(0, here)].find(other => other.querySelector("[data-rows]") || other === section);
  const view = next && await enter(next);
  if (view?.hunks.length) view.goToRow(view.hunks.at(direction > 0 ? 0 : -1));
}

async function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  if (event.key === "t") return switchTheme();
  const view = active?.open ? await viewOf(active) : undefined;
  if (view?.kernel.compared || event.key !== "n" && event.key !== "p") {
    if (view?.toolbar.press(event.key)) event.preventDefault();
  } else {
    leave(active, event.key === "n" ? +1 : -1);
  }
}

async function followCause(section, target) {
  const rows = target.closest("[data-rows]")?.dataset.rows.split(" ").map(Number);
  const view = rows && await enter(section);
  view?.goToRow(rows[(rows.indexOf(view.row) + 1) % rows.length]);
}

function followHash() {
  const section = sections.find(other => "#" + other.id === location.hash);
  if (section) enter(section).then(() => section.scrollIntoView());
}

function switchTheme() {
  const {dataset} = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

for (const section of sections) {
  section.addEventListener("toggle", () => section.open && viewOf(section));
  section.addEventListener("click", () => { active = section; }, {capture: true});
  section.addEventListener("click", ({target}) => followCause(section, target));
  if (section.open) viewOf(section);
}
document.addEventListener("keydown", pressKey);
document.getElementById("theme").addEventListener("click", switchTheme);
addEventListener("hashchange", followHash);
followHash();
