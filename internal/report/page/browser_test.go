package page_test

import (
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var stopBrowser = func() {}

func TestMain(m *testing.M) {
	m.Run()
	stopBrowser()
}

func findBrowser() (string, error) {
	for _, name := range []string{os.Getenv("XEISA_BROWSER"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chromium on PATH or in $XEISA_BROWSER")
}

// browser starts one Chromium for all tests.
var browser = sync.OnceValues(func() (context.Context, error) {
	path, err := findBrowser()
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-lcd-text", true),
		chromedp.WSURLReadTimeout(2*time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	stopBrowser = func() {
		chromedp.Cancel(ctx)
		release()
	}
	return ctx, chromedp.Do(ctx)
})

// tab is a page open in the browser. Its methods end the test when they fail.
type tab struct {
	testing.TB
	ctx context.Context
}

// open shows a page from a file. Anything on its console fails the test, and
// that is where exceptions and breaches of the security policy go.
func open(t testing.TB, page []byte) tab {
	t.Helper()
	ctx, err := browser()
	if err != nil && os.Getenv("XEISA_REQUIRE_BROWSER") != "1" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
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
	b, file := tab{t, ctx}, writeFile(t, t.TempDir(), "report.html", page)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	b.do(chromedp.EmulateViewport(1600, 1000), chromedp.Navigate(address.String()))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func run[T any](b tab, action chromedp.Action[T]) T {
	b.Helper()
	result, err := chromedp.Run(b.ctx, action)
	if err != nil {
		b.Fatal(err)
	}
	return result
}

func call[P, R any](b tab, command cdp.Command[P, R], params P) R {
	b.Helper()
	return run(b, func(ctx context.Context, _ *chromedp.Target) (R, error) { return chromedp.Call(ctx, command, params) })
}

func (b tab) press(keys string) { b.Helper(); b.do(chromedp.KeyEvent(keys)) }

// find uses the search box. The driver types its slash even where a browser would not.
func (b tab) find(text string) {
	b.Helper()
	b.press("/" + kb.Backspace + text + kb.Enter)
}

// click clicks with the mouse on the first element that matches selector and holds text.
func (b tab) click(selector, text string) {
	b.Helper()
	b.want(selector, text)
	at := run(b, chromedp.Evaluate[[2]float64](`{
		const node = `+matches(selector)+`.find(node => node.textContent.includes(`+strconv.Quote(text)+`));
		node.scrollIntoView({block: "nearest"});
		const box = node.getClientRects()[0];
		[box.x + box.width / 2, box.y + box.height / 2]
	}`))
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

func matches(selector string) string {
	return "[...document.querySelectorAll(" + strconv.Quote(selector) + ")]"
}

func (b tab) texts(selector string) []string {
	b.Helper()
	return run(b, chromedp.Evaluate[[]string](matches(selector)+".map(node => node.textContent)"))
}

func (b tab) count(selector string) int { b.Helper(); return len(b.texts(selector)) }

// eventually waits for a JavaScript condition, and reports whether it came true.
func (b tab) eventually(condition string) bool {
	_, err := chromedp.Run(b.ctx, chromedp.Poll[chromedp.Void](condition, chromedp.WithPollingInterval(20*time.Millisecond)))
	return err == nil
}

// want waits for an element that matches selector and holds text.
func (b tab) want(selector, text string) {
	b.Helper()
	if !b.eventually(matches(selector) + ".some(node => node.textContent.includes(" + strconv.Quote(text) + "))") {
		b.Fatalf("no %s has %q; there are %.100q", selector, text, b.texts(selector))
	}
}

func (b tab) wantNone(selector string) {
	b.Helper()
	if !b.eventually(matches(selector) + ".length === 0") {
		b.Fatalf("want no %s; there are %.100q", selector, b.texts(selector))
	}
}

// wantInSight waits until nothing hides the first element that matches selector.
func (b tab) wantInSight(selector string) {
	b.Helper()
	if !b.eventually(matches(selector) + `.slice(0, 1).some(node => {
		const box = node.getBoundingClientRect();
		return node.contains(document.elementFromPoint(box.x + box.width / 4, box.y + box.height / 2));
	})`) {
		b.Fatalf("%s is out of sight", selector)
	}
}

func (b tab) prefer(scheme string) {
	b.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
}
