// Addresses, such as #k3/B/0x5a0/src1: a kernel, and in it a side, an offset and an operand.

// Browsers refuse more than 200 changes of history in ten seconds, which a held key would make.
const SETTLE_MS = 60;

class AddressBar {
  // go is called with the parts of an address that the reader has asked for.
  constructor(go) {
    this.go = go;
    history.scrollRestoration = "manual";
    addEventListener("hashchange", () => this.follow());
    // The browser tells nobody of a click on a link to where it already is.
    addEventListener("click", ({target}) => { if (target.closest("a")?.hash === location.hash) this.follow(); });
  }

  follow() {
    clearTimeout(this.timer);
    this.hasJumped = false;
    this.go(location.hash.slice(1).split("/"));
  }

  // record shows where the reader is. Back undoes a jump, but not each small step.
  record(parts, isJump) {
    const hash = "#" + parts.join("/"), from = location.hash;
    this.hasJumped ||= isJump || !location.hash;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (location.hash !== from) return; // the reader has followed a link, and hashchange is yet to come
      if (this.hasJumped && hash !== location.hash) history.pushState(null, "", hash);
      else history.replaceState(null, "", hash);
      this.hasJumped = false;
    }, SETTLE_MS);
  }
}
