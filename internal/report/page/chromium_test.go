package page_test

import (
	"context"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// startChromium starts one for all tests.
var startChromium = sync.OnceValues(func() (context.Context, error) {
	path, err := findProgram("XEISA_BROWSER", "chromium", "chromium-browser", "google-chrome")
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-lcd-text", true),
		chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	atExit(func() {
		chromedp.Cancel(ctx)
		release()
	})
	return ctx, chromedp.Do(ctx)
})

// chromium is a tab, driven over the DevTools protocol.
type chromium struct {
	testing.TB
	ctx context.Context
}

func newChromium(t testing.TB) driver {
	ctx, err := startChromium()
	needBrowser(t, err)
	ctx, closeTab := chromedp.NewContext(ctx)
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	var reader sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		cancel()
		reader.Wait()
	})
	messages := chromedp.Console(ctx)
	reader.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			t.Errorf("console: %v", message)
		}
	})
	return chromium{t, ctx}
}

func run[T any](c chromium, action chromedp.Action[T]) T {
	c.Helper()
	result, err := chromedp.Run(c.ctx, action)
	if err != nil {
		c.Fatal(err)
	}
	return result
}

func call[P, R any](c chromium, command cdp.Command[P, R], params P) R {
	c.Helper()
	return run(c, func(ctx context.Context, _ *chromedp.Target) (R, error) { return chromedp.Call(ctx, command, params) })
}

func (c chromium) navigate(address string) { run(c, chromedp.Navigate(address)) }
func (c chromium) reload()                 { run(c, chromedp.Reload()) }
func (c chromium) resize(w, h int)         { run(c, chromedp.EmulateViewport(int64(w), int64(h))) }
func (c chromium) press(keys string)       { run(c, chromedp.KeyEvent(keys)) }
func (c chromium) screenshot() []byte      { return run(c, chromedp.CaptureScreenshot()) }

func (c chromium) evaluate(script string) string {
	asUser := func(p *runtime.EvaluateParams) { p.UserGesture = new(true) }
	return run(c, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise, asUser))
}

func (c chromium) mouse(action mouseAction, at point) {
	event := input.DispatchMouseEventParams{X: float64(at[0]), Y: float64(at[1]), Button: "left", ClickCount: 1}
	event.Type = [...]input.DispatchMouseEventType{mouseDown: "mousePressed", mouseDrag: "mouseMoved", mouseUp: "mouseReleased"}[action]
	call(c, input.DispatchMouseEvent, event)
}

func (c chromium) prefer(scheme string) {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	call(c, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
}
