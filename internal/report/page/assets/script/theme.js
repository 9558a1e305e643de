// Light or dark. The page follows the system until the reader chooses.

const THEME_KEY = "xeisa-theme";

// withStorage does nothing where the browser denies the page its storage.
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

function restoreTheme() {
  withStorage(storage => { document.documentElement.dataset.theme = storage.getItem(THEME_KEY) ?? ""; });
}

function switchTheme() {
  const {dataset} = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  withStorage(storage => storage.setItem(THEME_KEY, dataset.theme));
}
