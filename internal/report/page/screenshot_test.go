package page_test

import (
	"bytes"
	"cmp"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

var screenshot = flag.Bool("screenshot", false, "write docs/report.png")

func TestScreenshot(t *testing.T) {
	if !*screenshot {
		t.Skip("-screenshot writes docs/report.png")
	}
	docs, dir := corpus.Testdata(t, "../docs"), t.TempDir()
	for name, from := range map[string]string{"before.bin": sgemm, "after.bin": race, "sgemm.cl": source} {
		writeFile(t, dir, name, readFile(t, from))
	}
	t.Chdir(dir)
	c := newChromium(t).(chromium)
	b := open(t, c, diffPage(t, "before.bin", "after.bin"))
	c.prefer("light")
	b.resize(1600, 1100)
	b.want(".row", "")
	// The panes are cut down to fit under the summary.
	b.do(`
		const view = document.querySelector(".view");
		view.style.height = innerHeight - 26 - view.offsetTop + "px"
	`)
	b.click(".cause", "barrier removed")
	b.click(".current .operand", "r5")
	b.want(".definitions .link", "mov")
	writeFile(t, docs, "report.png", shrunk(t, b.screenshot()))
}

// shrunk keeps a picture's commonest colours, which about halves its size.
func shrunk(t *testing.T, file []byte) []byte {
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	var colours color.Palette
	pixels, bounds := map[color.Color]int{}, picture.Bounds()
	for n := range bounds.Dx() * bounds.Dy() {
		c := picture.At(n%bounds.Dx(), n/bounds.Dx())
		if pixels[c]++; pixels[c] == 1 {
			colours = append(colours, c)
		}
	}
	slices.SortStableFunc(colours, func(a, b color.Color) int { return cmp.Compare(pixels[b], pixels[a]) })
	paletted := image.NewPaletted(bounds, distinct(colours))
	draw.Draw(paletted, bounds, picture, image.Point{}, draw.Src)
	var b bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&b, paletted); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// distinct fills a palette from colours. Past the backgrounds it skips near
// repeats, lest the shades of black text crowd out those of coloured text.
func distinct(colours color.Palette) (palette color.Palette) {
	const backgrounds, size = 48, 256
	seen := map[[3]uint32]bool{}
	for n, c := range colours {
		r, g, b, _ := c.RGBA()
		if coarse := [3]uint32{r >> 12, g >> 12, b >> 12}; len(palette) < size && (n < backgrounds || !seen[coarse]) {
			palette, seen[coarse] = append(palette, c), true
		}
	}
	return palette
}
