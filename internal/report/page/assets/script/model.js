// The data of one kernel, as data.go writes it, and the questions asked of it.

const NONE = -1;

// The parts that an operand can play, in the order of flow.Role.
const ROLES = ["src0", "src1", "src2", "predicate", "accumulator", "descriptor", "address", "float mode", "dst", "flag", "accumulator"];
const FIRST_WRITE = ROLES.indexOf("dst");

async function readKernel(script) {
  if (script.type === "application/json") return new Kernel(JSON.parse(script.textContent));
  const packed = atob(script.textContent), bytes = new Uint8Array(packed.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = packed.charCodeAt(i);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Kernel(JSON.parse(await new Response(unpacked).text()));
}

function* triples(flat) {
  for (let i = 0; i < flat?.length; i += 3) yield flat.slice(i, i + 3);
}

// labelAt names a block in hex, as offsets are. The listing has the same number in decimal.
function labelAt(pc) {
  return "L" + hex(pc);
}

// Side is one kernel. at gives its instruction in each row, or NONE.
class Side {
  constructor(data, at) {
    Object.assign(this, data);
    this.at = at ?? data.text.map((_, i) => i);
    this.rowOf = new Int32Array(this.text.length);
    this.at.forEach((i, row) => { if (i !== NONE) this.rowOf[i] = row; });
    this.blockOf = new Int32Array(this.text.length);
    this.blocks.forEach((block, n) => this.blockOf.fill(n, block.start, block.end));
  }

  // label is the name of the block that starts at instruction i, if one does.
  label(i) {
    return i !== NONE && this.blocks[this.blockOf[i]].start === i ? labelAt(this.pc[i]) : "";
  }

  // shownText is instruction i as the page shows it. What a comment says is no label.
  shownText(i) {
    return this.text[i].replace(/\/\/.*|\bL(\d+)\b/g, (found, pc) => pc ? labelAt(Number(pc)) : found);
  }

  // column has a line, with its offset, for each row from start up to end.
  column(start, end) {
    return this.at.slice(start, end).map(i => i === NONE ? "" : `${hex(this.pc[i])}  ${this.shownText(i)}`).join("\n");
  }

  // listing has the instructions of those rows in this side's own order, with their labels.
  listing(start, end) {
    const instructions = this.at.slice(start, end).filter(i => i !== NONE).sort((x, y) => x - y);
    return instructions.map(i => (this.label(i) && this.label(i) + ":\n") + this.shownText(i) + "\n").join("");
  }

  indexAt(pc) {
    return this.pc.indexOf(pc);
  }

  // place names the loop and the region around instruction i.
  place(i) {
    return this.places.findLast(place => place.start <= i)?.name ?? "";
  }

  // sourceLine is an entry of this.source, or undefined.
  sourceLine(i) {
    return this.source[this.line[i]];
  }

  // definitions lists what instruction i reads, as {role, at, theirRole}. An at
  // of NONE is an input of the kernel.
  definitions(i) {
    return Array.from(triples(this.defs[i]), ([role, at, theirRole]) => ({role, at, theirRole}));
  }

  // uses lists the readers of what instruction i writes, in the same form.
  uses(i) {
    this.readers ??= this.invertDefs();
    return this.readers.get(i) ?? [];
  }

  invertDefs() {
    const readers = new Map();
    this.text.forEach((_, reader) => {
      for (const {role, at, theirRole} of this.definitions(reader)) {
        if (!readers.has(at)) readers.set(at, []);
        readers.get(at).push({role: theirRole, at: reader, theirRole: role});
      }
    });
    return readers;
  }

  // trace follows an operand of instruction i, or all of them if role is NONE.
  // For a source, the uses are the readers of the same bytes from the same definitions.
  trace(i, role) {
    const playing = (links, wanted) => links.filter(link => wanted === NONE || link.role === wanted);
    const definitions = playing(this.definitions(i), role).sort((x, y) => x.role - y.role || x.at - y.at);
    if (role === NONE || role >= FIRST_WRITE) return {definitions, uses: playing(this.uses(i), role)};
    const uses = new Map();
    for (const definition of definitions) {
      const bytes = new Set(this.bytesFrom(definition, i));
      for (const use of playing(this.uses(definition.at), definition.theirRole)) {
        const read = this.bytesFrom({...definition, role: use.theirRole}, use.at);
        if (read.some(byte => bytes.has(byte))) uses.set(`${use.at} ${use.theirRole}`, use);
      }
    }
    return {definitions, uses: [...uses.values()].sort((x, y) => x.at - y.at)};
  }

  // bytes lists the addresses that an operand of instruction i touches.
  bytes(i, role) {
    const flat = this.accesses[i], bytes = [];
    for (let n = 0; n < flat.length; n += 5) {
      const [itsRole, start, size, stride, pieces] = flat.slice(n, n + 5);
      for (let b = 0; itsRole === role && b < pieces * size; b++) bytes.push(start + Math.floor(b / size) * stride + b % size);
    }
    return bytes;
  }

  // bytesFrom lists what a reader gets from one of its definitions: the bytes that
  // both touch, less those that another definition is sure to replace in between.
  bytesFrom({role, at, theirRole}, reader) {
    const read = this.bytes(reader, role), written = new Set(at === NONE ? read : this.bytes(at, theirRole));
    for (const other of this.definitions(reader)) {
      if (other.role !== role || other.at === NONE || !this.isBetween(other.at, at, reader)) continue;
      for (const byte of this.bytes(other.at, other.theirRole)) written.delete(byte);
    }
    return read.filter(byte => written.has(byte));
  }

  // isBetween says whether every way from one instruction to another passes i, as far as their own blocks tell.
  isBetween(i, from, to) {
    const sharesBlock = other => this.blockOf[i] === this.blockOf[Math.max(other, 0)];
    return sharesBlock(from) && from < i && !(from < to && to <= i) || sharesBlock(to) && i < to && !(i <= from && from < to);
  }
}

// Kernel is a listing, with one side, or a comparison, with two aligned in rows.
class Kernel {
  constructor({sides, rows}) {
    this.sides = sides.map((side, n) => new Side(side, rows?.at[n]));
    this.rows = rows;
    this.compared = Boolean(rows);
    this.length = this.sides[0].at.length;
    this.loops = this.findLoops();
  }

  // change is what changed in a row, as {reason, classes}, or undefined.
  change(row) {
    return this.rows?.changes[this.rows.change[row]];
  }

  // noise names what was set aside in a row.
  noise(row) {
    const set = this.rows?.noise[row];
    return set ? this.rows.noiseNames.filter((_, bit) => set >> bit & 1) : [];
  }

  // differs says whether a row has a change or, if setAside, noise.
  differs(row, setAside) {
    return this.compared && (this.rows.change[row] !== NONE || setAside && this.rows.noise[row] !== 0);
  }

  // kind is added, removed or modified, for a row that differs.
  kind(row) {
    const [a, b] = this.sides;
    return a.at[row] === NONE ? "added" : b.at[row] === NONE ? "removed" : "modified";
  }

  // sideIn returns preferred if it has an instruction in the row, else the other side.
  sideIn(row, preferred = this.sides.at(-1)) {
    return preferred.at[row] !== NONE ? preferred : this.sides.find(side => side !== preferred);
  }

  // nearest gives a side's instruction in each row. Where it has none, that is
  // the next one if the other side stays in its block until then, else the last.
  nearest(side) {
    const other = this.sides.find(s => s !== side), nearest = Int32Array.from(side.at);
    const blockIn = row => other.blockOf[other.at[row]];
    for (let row = this.length - 1, next = NONE; row >= 0; row--) {
      if (side.at[row] !== NONE) next = row;
      else if (next !== NONE && blockIn(row) === blockIn(next)) nearest[row] = side.at[next];
    }
    nearest.forEach((i, row) => { if (i === NONE) nearest[row] = nearest[row - 1] ?? 0; });
    return nearest;
  }

  // findLoops gives the rows, from start up to end, of B's loops and of those
  // that only A has. Outer loops come before the ones inside them.
  findLoops() {
    const inRows = side => side.loops.map(loop => ({...loop, side, ...this.rowsOf(side, loop)}));
    const last = this.sides.at(-1), loops = inRows(last);
    const isLooped = i => i !== NONE && last.blocks[last.blockOf[i]].loop !== NONE;
    if (this.compared) {
      loops.push(...inRows(this.sides[0]).filter(loop => !last.at.slice(loop.start, loop.end).some(isLooped)));
    }
    return loops.sort((x, y) => x.start - y.start || y.end - x.end);
  }

  // rowsOf spans a run of instructions, whose rows may be in another order.
  rowsOf(side, run) {
    const rows = side.rowOf.subarray(run.start, run.end);
    return {start: rows.reduce((x, y) => Math.min(x, y)), end: rows.reduce((x, y) => Math.max(x, y)) + 1};
  }
}
