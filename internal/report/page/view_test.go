package page_test

import (
	"bytes"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// Instructions for Xe2.
const (
	movZero      = "(W) mov (1|M0) r2.0<1>:ud 0x0:ud"
	movSeven     = "(W) mov (1|M0) r2.0<1>:ud 0x7:ud"
	scaleIndex   = "(W) shl (1|M0) r0.9<1>:ud r0.14<0;1,0>:ud 0x4:uw"
	skipJump     = "(W) add (1|M0) r0.9<1>:ud r0.9<0;1,0>:ud 0x10:uw"
	computedJump = "(W) jmpi r0.9"
	jumpOverTwo  = "(W) jmpi 48"
	endOfThread  = "(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT}"
	undecodable  = ".inline_inst 0x0 0x0 0x0 0x7F"
)

// dump writes instructions to a file of raw code.
func dump(t testing.TB, dir, name string, lines ...string) string {
	t.Helper()
	return writeFile(t, dir, name, kerneltest.Code(t, decode.Xe2, strings.Join(lines, "\n")))
}

// tableKernel has a table of two jumps, and sets r2 by one of them.
func tableKernel(mov string) []string {
	return []string{scaleIndex, skipJump, computedJump, jumpOverTwo, jumpOverTwo, movZero, mov, endOfThread}
}

func TestFoldsAndSwitches(t *testing.T) {
	inBrowsers(t, diffPage(t, sgemm, race), func(b tab) {
		b.want(".removed .reason", "barrier removed")
		b.want(".loop .changes", "6 changes")
		b.wantNone(".row.noise")
		folded := b.count(".cell[data-at]")

		b.click(".fold button", "first 20")
		b.want(`[data-row="19"]`, "")
		b.wantNone(`[data-row="20"]`)
		b.click(".opened button", "Fold 20 unchanged")
		b.wantNone(`[data-row="19"]`)
		b.click(".fold button", "first 20")
		b.press("u")
		b.wantNone(".fold")
		b.press("u")
		if n := b.count(".cell[data-at]"); n != folded {
			b.Errorf("%d instructions after folding again, want %d", n, folded)
		}

		b.press("s")
		b.want(".noise mark", "r")
		b.click(".control", "Show set aside")
		b.wantNone(".row.noise")

		b.click(".loop", "6 changes")
		b.wantNone(".row.removed")
		b.press("n") // which opens the loop again
		b.want(".row.current", "fence")
		b.wantInSight(".row.current")
		b.press("c")
		b.wantNone(".cell.looped")

		b.find("0x5e8")
		b.want(".row.current", "sync.bar")
		b.press(" nowhere" + enter)
		b.want("input.not-found", "")
	})
}

func TestPanesFollowTheCode(t *testing.T) {
	inBrowsers(t, diffPage(t, sgemm, race), func(b tab) {
		b.want(".node.changed", "L0x5a0")
		if n := b.count(".node.changed"); n != 1 {
			b.Errorf("%d blocks are marked, want 1", n)
		}
		b.want(".key.before", "A peak")
		b.want(".ticks .removed:not([d=''])", "")

		b.click(".cause", "barrier removed")
		b.want(".row.current", "send.gtwy")
		b.want(".cause .again", "1 of 2, next")
		b.click(".toolbar .control", "1 of 2, next")
		b.want(".row.current", "sync.bar")
		b.press(".")
		b.want(".row.current", "send.gtwy")
		b.click(".cause", "barrier removed")
		b.want(".row.current", "sync.bar")
		b.want(".line.current.changed", "36    barrier(CLK_LOCAL_MEM_FENCE);")
		b.want(".node.current", "L0x5a0")

		// The barrier's header is put together by two movs.
		b.click(`.cell[data-at]:has(.comment) .operand[data-role="8"]`, "r4")
		b.want(".inspector-title", "r4, dst of A 0x5a0")
		b.want(".code .operand.use", "r4.0<1;1,0>:ud")
		b.want(".uses .link", "0x5d0")
		b.click(".code .operand", "r5.10<1>:ub")
		b.click(".uses .link", "signal barrier")
		b.click(".current .operand.use", "r5")
		if got, want := b.texts(".code .operand.definition"), []string{"r5.2<1>:f", "r5.10<1>:ub"}; !slices.Equal(got, want) {
			b.Errorf("the definitions are %q, want %q", got, want)
		}

		b.click("button.line", "acc[i][j] += ")
		b.press("u")
		b.want(".cell.same-line", "mad")
		b.click(".code .target", "L0x480")
		b.want(".node.current", "L0x480")
		b.click(".node", "L0x5d0")
		b.want(".inspector-title", "B 0x5d0")
		b.click(".plot .area", "")
		b.want(".inspector-title", "loop ")
	})
}

const background = "getComputedStyle(document.body).backgroundColor"

func TestThemeFollowsTheSystem(t *testing.T) {
	c := newChromium(t).(chromium)
	b := open(t, c, diffPage(t, sgemm, sgemm))
	c.prefer("light")
	b.wantValue(background, "rgb(244, 245, 247)")
	c.prefer("dark")
	b.wantValue(background, "rgb(14, 17, 22)")
}

func TestChosenThemeIsKept(t *testing.T) {
	inBrowsers(t, diffPage(t, sgemm, sgemm), func(b tab) {
		defer b.do("localStorage.clear()")
		first := value[string](b, background)
		b.press("t")
		chosen := value[string](b, background)
		if chosen == first {
			b.Error("t does not switch the theme")
		}
		b.reload()
		b.wantValue(background, chosen)
	})
}

func TestFoldersAndSeries(t *testing.T) {
	steps := []string{t.TempDir(), t.TempDir(), t.TempDir()}
	for n, dir := range steps {
		mov := []string{movZero, movSeven, movSeven}[n]
		dump(t, dir, "first.bin", tableKernel(mov)...)
		dump(t, dir, "second.bin", mov, endOfThread)
	}
	dump(t, steps[2], "third.bin", skipJump, skipJump, scaleIndex, skipJump, endOfThread)

	inBrowsers(t, diffPage(t, steps...), func(b tab) {
		b.want(".findings", "2 kernels: 2 changed")
		b.wantNone(".view")
		b.press("n")
		b.want(`#k1 .row.current [data-side="0"] mark`, "0x0")
		b.want(`#k1 .row.current [data-side="1"] mark`, "0x7")
		b.want("#k1 .node.table", "table of 2")
		b.press("n")
		b.wantInSight("#k2 .row.current")
		b.press("p")
		b.wantInSight("#k1 .row.current")

		b.click(".series a", "added")
		b.want(".kernel[open]:has(.badge.added) .cell", "shl")
		b.click("#k1 > summary", "first.bin")
		b.wantNone("#k1[open]")
	})
}

func TestListing(t *testing.T) {
	inBrowsers(t, listingPage(t, dump(t, t.TempDir(), "k.bin", append(tableKernel(movSeven), undecodable)...)), func(b tab) {
		b.want(".figure", "instructions")
		b.want(".tag", "undecodable")
		b.want(".region", "(heuristic)")
		b.click(".code .operand", "r0.14")
		b.want(".definitions .link", "an input of the kernel")
		b.press("jj")
		b.want(".row.current", "jmpi")
		b.want(".definitions .link", "add")
	})
}

func TestUsersTextStaysText(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("file names cannot hold < here")
	}
	const name, code = `<img src=x>"&amp;.bin`, `</script><!--<script>"<img src=y>`
	dir := t.TempDir()
	writeFile(t, dir, "sgemm.cl", bytes.ReplaceAll(readFile(t, source), []byte("CLK_LOCAL_MEM_FENCE"), []byte(code+"\u202e")))
	html := diffPage(t, writeFile(t, dir, name, readFile(t, sgemm)), race)
	raw := dump(t, dir, "raw"+name, movZero, endOfThread)
	for _, page := range [][]byte{html, listingPage(t, raw), diffPage(t, raw, raw, raw)} {
		if bytes.Contains(page, []byte("<img")) || !bytes.Contains(page, []byte("&lt;img src=x&gt;&#34;&amp;amp;.bin")) {
			t.Error("a name is not escaped")
		}
	}
	inBrowsers(t, html, func(b tab) {
		b.want("h1", filepath.Join(dir, name))
		b.want(".tab", name)
		b.want(".line", code+`\u202e`)
		b.wantNone("img")
	})
}
