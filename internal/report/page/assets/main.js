// The page: it builds a kernel's view when that is first opened, and hands
// keys and addresses to the kernel that they are meant for.

const sections = [...document.querySelectorAll("details.kernel")];
const tables = Array.from(document.querySelectorAll(".step"), step => new KernelTable(step));
const views = new Map();
const addressBar = new AddressBar(followAddress);
let active;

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
    return new View(await readKernel(dataOf(section)), section, {
      leave: direction => leave(section, direction),
      record: (place, isJump) => addressBar.record([section.id, ...place], isJump),
    });
  } catch (error) {
    section.append(el("p", "trouble", `This browser cannot show the code: ${error}`));
    throw error;
  }
}

function enter(section) {
  active = section;
  section.open = true;
  if (section.hidden) tables.find(table => table.rows.includes(section)).clearFilters();
  return viewOf(section);
}

// listed has the sections that the filters let through, from the top of the page down.
function listed() {
  return tables.length ? tables.flatMap(table => table.rows.filter(row => !row.hidden)) : sections;
}

// sectionInSight is the open kernel that keys act on: the last one used while it
// has a fair part of the window, and otherwise the one that has most.
function sectionInSight() {
  const seen = sections.filter(section => section.open && dataOf(section) && heightInSight(section) > 0);
  if (seen.includes(active) && heightInSight(active) > innerHeight / 3) return active;
  return seen.sort((x, y) => heightInSight(y) - heightInSight(x))[0];
}

// leave goes on to the nearest change in another kernel, or round to the other
// end. With no section it starts from what is in the window.
async function leave(section, direction) {
  const ordered = direction > 0 ? listed() : listed().toReversed();
  const here = section ? ordered.indexOf(section) + 1 : Math.max(ordered.findIndex(other => heightInSight(other) > 0), 0);
  const next = [...ordered.slice(here), ...ordered.slice(0, here)].find(other => other.querySelector("[data-rows]") || other === section);
  const view = next && await enter(next);
  if (view?.hunks.length) view.goToRow(view.hunks.at(direction > 0 ? 0 : -1));
}

async function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input[type=search], select")) return;
  if (event.key === "t") return switchTheme();
  const section = sectionInSight(), view = section && await viewOf(section);
  if (view?.kernel.compared || event.key !== "n" && event.key !== "p") {
    if (view?.toolbar.press(event.key)) event.preventDefault();
  } else {
    leave(section, event.key === "n" ? +1 : -1);
  }
}

async function clickIn(section, target) {
  const cause = target.closest("[data-rows]"), place = target.closest("[data-place]")?.dataset.place;
  if (cause) (await enter(section))?.followCause(cause);
  else if (place) (await enter(section))?.goToPlace(place.split("/"));
  else if (target.closest("summary") && !section.open) addressBar.record([section.id], true);
}

async function followAddress([id, ...place]) {
  const section = sections.find(other => other.id === id);
  if (!section) return scrollTo(0, 0);
  const view = await enter(section);
  if (view?.showPlace(place)) return;
  view?.clearSelection();
  section.scrollIntoView();
}

for (const section of sections) {
  section.addEventListener("toggle", () => section.open && viewOf(section));
  section.addEventListener("click", () => { active = section; }, {capture: true});
  section.addEventListener("click", ({target}) => clickIn(section, target));
  if (section.open) viewOf(section);
}
document.addEventListener("keydown", pressKey);
document.getElementById("theme").addEventListener("click", switchTheme);
restoreTheme();
if (location.hash) addressBar.follow();
