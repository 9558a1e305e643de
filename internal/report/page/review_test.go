package page_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestPlacesHaveAddresses(t *testing.T) {
	inBrowsers(t, diffPage(t, sgemm, race), func(b tab) {
		wantPlace := func(hash, title string) {
			b.Helper()
			b.wantValue("location.hash", hash)
			b.want(".inspector-title", title)
			b.wantInSight(".row.current")
		}
		b.click(".cause", "barrier removed")
		b.want(".row.current", "send.gtwy")
		offset := b.texts(".current .pc")[0]
		wantPlace("#k1/A/"+offset, "A "+offset)
		b.click(".current .operand", "r5")
		wantPlace("#k1/A/"+offset+"/src0", "r5, src0 of A "+offset)
		b.click(".node", "L0x5d0")
		wantPlace("#k1/B/0x5d0", "B 0x5d0")
		b.do("history.back()")
		wantPlace("#k1/A/"+offset+"/src0", "r5, src0 of A "+offset)
		b.reload()
		wantPlace("#k1/A/"+offset+"/src0", "r5, src0 of A "+offset)
		b.do(`location.hash = "#k1/B/0x20"`) // in a fold
		wantPlace("#k1/B/0x20", "B 0x20")
		b.do(`location.hash = "#k1/B/0x21/x"`) // no instruction
		b.wantNone(".row.current")
	})
}

// numbered returns movs, of which the nth has the constant base+n.
func numbered(count, base int) (lines []string) {
	for n := range count {
		lines = append(lines, fmt.Sprintf("(W) mov (1|M0) r2.0<1>:ud 0x%X:ud", base+n))
	}
	return lines
}

func TestCopyAndFindReachEveryRow(t *testing.T) {
	const rows = 1500
	dir, body := t.TempDir(), numbered(rows, 0x10000)
	page := diffPage(t, dump(t, dir, "a.bin", slices.Concat([]string{movZero}, body, []string{endOfThread})...),
		dump(t, dir, "b.bin", slices.Concat([]string{movSeven}, body, []string{endOfThread})...))
	inBrowsers(t, page, func(b tab) {
		// A link to text uses the browser's own find, which a driver cannot open.
		findText := func(text string) { b.navigate(value[string](b, `location.href.split("#")[0]`) + "#:~:text=" + text) }
		b.want(".fold", "unchanged")
		findText("0x10300")
		b.want(".findable:not([hidden])", "0x10300")
		b.click(".findable:not([hidden])", "0x10300")
		b.want(".row", "0x10300")

		b.press("u")
		b.wantNone(`[data-row="1281"]`)
		findText("0x10500")
		b.want(`[data-row="1281"]`, "0x10500")

		b.wantInSight(`[data-row="1281"]`)
		if !value[bool](b, `window.find("r2.0<1>:ud 0x10501")`) {
			b.Error("text that spans operands is not found")
		}

		b.do(`getSelection().removeAllRanges(); document.querySelector(".code").scrollTop = 0`)
		b.mouse(mouseDown, b.pointAt(`[data-row="0"] [data-side="0"] .mnemonic`, ""))
		b.mouse(mouseDrag, b.pointAt(`[data-row="2"] [data-side="0"] .mnemonic`, ""))
		b.do(`document.querySelector(".code").scrollTop = 1e6`)
		end := b.pointAt(`[data-row="1490"] [data-side="0"] .mnemonic`, "")
		b.mouse(mouseDrag, end)
		b.mouse(mouseUp, end)
		b.do(`addEventListener("copy", event => { window.copied = event.clipboardData.getData("text/plain") }); document.execCommand("copy")`)
		got := strings.Fields(value[string](b, "window.copied"))
		if want := strings.Fields("L0x0: " + movZero + " " + strings.Join(body[:1490], " ")); !slices.Equal(got, want) {
			b.Errorf("copied %d words, want %d: %q", len(got), len(want), got[:min(len(got), 20)])
		}
	})
}

func TestUsesAreOfTheBytesPicked(t *testing.T) {
	page := listingPage(t, dump(t, t.TempDir(), "k.bin",
		"(W) mov (16|M0) r4.0<1>:ud 0x1:ud",
		"(W) mov (1|M0) r5.0<1>:ud r4.3<0;1,0>:ud",
		"(W) mov (1|M0) r5.1<1>:ud r4.2<0;1,0>:ud",
		"(W) mov (4|M0) r6.0<1>:ud r4.0<2;1,0>:ud", // steps over it
		"(W) mov (4|M0) r7.0<1>:ud r4.1<2;1,0>:ud",
		"(W) mov (1|M0) r4.3<1>:ud 0x2:ud",
		"(W) mov (16|M0) r8.0<1>:ud r4.0<1;1,0>:ud", // sees a later value there
		"(W) mov (1|M0) r9.0<1>:ud r0.1<0;1,0>:ud",
		"(W) mov (1|M0) r9.1<1>:ud r0.2<0;1,0>:ud",
		"(W) mov (1|M0) r9.2<1>:ud r0.1<0;1,0>:ud",
		endOfThread))
	inBrowsers(t, page, func(b tab) {
		for _, c := range [][2]string{{"r4.3<0", "0x10,0x40"}, {"r4.2<0", "0x20,0x30,0x60"}, {"r0.1<0", "0x70,0x90"}} {
			b.click(".code .operand", c[0])
			b.wantValue(matches(".uses .pc")+".map(node => node.textContent).join()", c[1])
			b.wantInSight(".uses .link")
		}
	})
}

// folders writes pairs of files from testdata, by name, to an older and a newer folder.
func folders(t *testing.T, pairs map[string][2]string) (before, after string) {
	root := t.TempDir()
	for side, dir := range []string{"old", "new"} {
		if err := os.Mkdir(filepath.Join(root, dir), 0o755); err != nil {
			t.Fatal(err)
		}
		for name, files := range pairs {
			writeFile(t, filepath.Join(root, dir), name+".bin", readFile(t, "../../../testdata/"+files[side]))
		}
	}
	return filepath.Join(root, "old"), filepath.Join(root, "new")
}

func pair(name string) [2]string {
	return [2]string{"pairs/" + name + "/a.bin", "pairs/" + name + "/b.bin"}
}

func TestKeysAndLinksAmongKernels(t *testing.T) {
	before, after := folders(t, map[string][2]string{"a": pair("barrier_removed"), "b": pair("constant"), "c": pair("barrier_removed")})
	inBrowsers(t, diffPage(t, before, after), func(b tab) {
		b.click("#k3 > summary", "duplicate of")
		b.click("#k3 .original a", "a.bin")
		b.wantInSight("#k1 .toolbar")
		b.click("#k2 > summary", "b.bin")
		b.want("#k2 .fold", "")
		b.do(`document.querySelector("#k1 .view").scrollIntoView()`)
		b.press("u")
		b.wantNone("#k1 .fold")
		b.want("#k2 .fold", "")
	})
}

func TestSummaryAndTable(t *testing.T) {
	before, after := folders(t, map[string][2]string{
		"barrier": pair("barrier_removed"), "commuted": pair("commuted"), "floats": pair("reassociated"),
		"spilling": {"sgemm/sgemm.bin", "sgemm/sgemm_spill.bin"}, "unrolled": pair("unroll"),
	})
	inBrowsers(t, pageOf(running(t, before, after), usual), func(b tab) {
		names := matches(".kernel:not([hidden]) > summary b") + `.sort((x, y) => x.getBoundingClientRect().y - y.getBoundingClientRect().y)
			.map(node => /(\w+)\.bin/.exec(node.textContent)[1])`
		wantRows := func(want string) { b.Helper(); b.wantValue(names+`.join(" ")`, want) }
		b.wantInSight(".shared-cause")
		wantRows("barrier floats spilling unrolled commuted")
		b.click(".columns button", "Kernel")
		wantRows("barrier commuted floats spilling unrolled")
		b.click(".columns button", "Kernel")
		wantRows("unrolled spilling floats commuted barrier")
		for _, c := range [][2]string{{"Spills", "spilling"}, {"Numerics", "floats"}, {"Main loop", "spilling"}, {"Run", "floats"}, {"Verdict", "barrier"}} {
			b.click(".columns button", c[0])
			b.wantValue(names+"[0]", c[1])
		}
		for _, c := range [][2]string{{"spills", "spilling"}, {"numerics", "floats spilling unrolled"}, {"main loop", "spilling unrolled"}} {
			b.click(".filters label", c[0])
			wantRows(c[1])
			b.click(".filters label", c[0])
		}
		choose := func(column, option string) {
			b.do(`const box = document.querySelector("select[name=` + column + `]"); box.value = "` + option + `"; box.dispatchEvent(new Event("input", {bubbles: true}))`)
		}
		choose("verdict", "equivalent")
		wantRows("commuted")
		choose("verdict", "")
		choose("run", "proved")
		wantRows("unrolled")
		choose("run", "")
		b.click(".shared-cause", "barrier")
		wantRows("barrier")
		b.click(".shown button", "barrier")
		b.click(".filters > input", "")
		b.press("unrolled.")
		wantRows("unrolled")
		b.want(".shown", "1 of 5 kernels")
		b.click(".example a", "barrier.bin") // which the filter hides
		b.wantInSight("#k1 .row.current")
	})
}

func TestRunIsShown(t *testing.T) {
	const blur = "../../../testdata/launches/blur/"
	c := running(t, blur+"blur.bin", blur+"faulty.bin")
	page := pageOf(c, usual)
	counts := c.Outcomes()[0].Run.Counts
	executed := [2]int64{counts[0].Instructions, counts[1].Instructions}
	inBrowsers(t, page, func(b tab) {
		b.want(".run .alarm", "differs: element ")
		b.want(".run", "witness saved in ")
		b.click(".run button", "where B parts")
		b.want(`.row.current [data-side="1"] .tag`, "the runs part here")
		b.wantInSight(".row.current")
		b.want(".inspector-title", "executed ")
		// The counts of a side's instructions add up to the figure of its run.
		b.press("u")
		b.wantNone(".fold")
		var sums [2]int64
		for side := range sums {
			for _, text := range b.texts(fmt.Sprintf(`[data-side="%d"] .executed`, side)) {
				n, _ := strconv.Atoi(strings.TrimSuffix(text, "×"))
				sums[side] += int64(n)
			}
		}
		if sums != executed {
			b.Errorf("the counts add up to %d, want %d", sums, executed)
		}
	})
}

func TestClassesOfChangeLookAlike(t *testing.T) {
	dir := t.TempDir()
	page := diffPage(t, dump(t, dir, "a.bin", movZero, skipJump, skipJump, skipJump, endOfThread),
		dump(t, dir, "b.bin", movSeven, jumpOverTwo, skipJump, skipJump, skipJump, endOfThread))
	inBrowsers(t, page, func(b tab) {
		b.want(".class", "control")
		b.want(".class", "constant")
		b.wantValue("String(new Set("+matches(".class")+".map(node => getComputedStyle(node)).map(style => style.padding + style.font + style.background)).size)", "1")
	})
}

func TestLayout(t *testing.T) {
	deep := strings.Repeat("a_long_name_", 8)
	before, after := folders(t, map[string][2]string{deep: pair("barrier_removed")})
	inBrowsers(t, diffPage(t, before, after), func(b tab) {
		b.wantValue(matches(".tab .own")+".map(node => node.textContent).join()", "old/,new/")
		b.want(".cell.label", "L0x5a0:")
		if top := value[float64](b, `document.querySelector(".curves .after").getBBox().y`); top > 25 {
			b.Errorf("the plot's peak is %.0f%% from its top", top)
		}
		b.press("u")
		// What is wrapped starts no further left than the first operand.
		b.wantValue(matches(".code .cell .text")+`.filter(line => {
			const mnemonic = line.querySelector(".mnemonic").getBoundingClientRect();
			return [...line.querySelectorAll(".operand")].map(node => node.getBoundingClientRect()).some(box => box.top > mnemonic.bottom - 2 && box.left < mnemonic.right);
		}).map(line => line.textContent).join()`, "")
		for _, width := range []int{1280, 800, 390} {
			b.resize(width, 720)
			b.do("")
			b.wantValue(matches(".code .cell .text, .code .cell .text *")+`.filter(node =>
				node.getBoundingClientRect().right > node.closest(".cell").getBoundingClientRect().right + 1).map(node => node.textContent).join()`, "")
			b.wantValue("String(document.documentElement.scrollWidth <= innerWidth)", "true")
		}
		b.reload()
		b.want("aside[hidden]", "")
		b.click(".control", "Next")
		b.click(".control", "Side panes")
		b.wantInSight(".node.current")
		b.wantInSight(".row.current")
	})
}
