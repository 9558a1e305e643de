package page_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

// mostDrawn is well above a window's worth, and far below a large kernel.
const mostDrawn = 600

func TestLargeKernelIsDrawnLazily(t *testing.T) {
	dir, body := t.TempDir(), slices.Repeat([]string{jumpOverTwo, skipJump, skipJump}, 2000)
	html := diffPage(t, dump(t, dir, "a.bin", append(body, movZero, endOfThread)...), dump(t, dir, "b.bin", append(body, movSeven, endOfThread)...))
	if !strings.Contains(string(html), `type="application/gzip"`) {
		t.Error("the data is not packed")
	}
	inBrowsers(t, html, func(b tab) {
		b.want(".fold", "5,997 unchanged instructions")
		b.press("un")
		b.want(".row.current mark", "0x7")
		b.wantInSight(".row.current")
		b.wantInSight(".node.changed.current")
		b.do(`const code = document.querySelector(".code"); code.scrollTop = code.scrollHeight / 2`)
		b.want(`[data-row^="30"]`, "add")
		b.wantNone(".row.current")
		for _, kind := range []string{"[data-row]", ".node"} {
			if n := b.count(kind); n > mostDrawn {
				b.Errorf("%d of %s are drawn", n, kind)
			}
		}
	})
}

// BenchmarkLargestPair gives the CPU time of the page's main thread for each
// action, on the corpus's largest kernel against the release that differs most.
func BenchmarkLargestPair(tb *testing.B) {
	const dump = "matmul-f16-333x257x129-nn/dnnl_dump_gpu_gemm_kernel.0.bin"
	html := diffPage(tb, corpus.Path(tb, "onednn/xe2/3.10", dump), corpus.Path(tb, "onednn/xe2/3.12", dump))
	c := newChromium(tb).(chromium)
	b := open(tb, c, html)
	b.want(".row", "")
	call(c, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
	spent := map[string]float64{}
	measure := func(name string, action func()) {
		before := b.busy()
		action()
		spent[name] += b.busy() - before
	}
	for tb.Loop() {
		b.reload()
		b.want(".row", "")
		spent["open"] += b.busy() // the clock starts again with each document
		b.press("n")
		measure("next", func() { b.press("n") })
		measure("set-aside", func() { b.press("s") })
		measure("unfold", func() { b.press("u") })
		b.press("/" + backspace + "EOT")
		measure("find-last", func() { b.press(enter) })
		b.press(escape)
		measure("operand", func() { b.click(".current .operand", "r") })
	}
	for name, seconds := range spent {
		tb.ReportMetric(1000*seconds/float64(tb.N), "cpu-ms/"+name)
	}
	tb.ReportMetric(float64(len(html))/1e6, "MB/page")
	tb.ReportMetric(0, "ns/op")
}

// BenchmarkTwoDrivers does the same for a report of many kernels.
func BenchmarkTwoDrivers(tb *testing.B) {
	drivers := inputsWith(tb, catalog.Options{Related: true}, corpus.Path(tb, "igc/xehpg/22.43"), corpus.Path(tb, "igc/xehpg/26.27"))
	html := pageOf(compare.New(drivers, nil), usual)
	c := newChromium(tb).(chromium)
	b := open(tb, c, html)
	call(c, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
	const frames = 30
	var opening, scrolling float64
	for tb.Loop() {
		b.reload()
		b.want(".shown", "kernels")
		opened := b.busy()
		for range frames {
			b.do("scrollBy(0, 200)")
		}
		opening, scrolling = opening+opened, scrolling+b.busy()-opened
	}
	tb.ReportMetric(1000*opening/float64(tb.N), "cpu-ms/open")
	tb.ReportMetric(1000*scrolling/float64(tb.N*frames), "cpu-ms/frame")
	tb.ReportMetric(float64(b.count(".kernel")), "kernels")
	tb.ReportMetric(float64(len(html))/1e6, "MB/page")
	tb.ReportMetric(0, "ns/op")
}

// busy is the seconds of CPU that the page's main thread has used, once it has drawn.
func (b tab) busy() float64 {
	b.do("")
	metrics := call(b.driver.(chromium), performance.GetMetrics, cdp.Empty{}).Metrics
	return metrics[slices.IndexFunc(metrics, func(m *performance.Metric) bool { return m.Name == "ThreadTime" })].Value
}
