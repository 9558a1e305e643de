package page_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// patience is how long a browser may take over anything on a busy machine.
const patience = 90 * time.Second

const backspace, enter, escape = "\b", "\r", "\x1b"

var cleanups []func()

func atExit(cleanup func()) { cleanups = append(cleanups, cleanup) }

func TestMain(m *testing.M) {
	m.Run()
	for _, cleanup := range slices.Backward(cleanups) {
		cleanup()
	}
}

func findProgram(variable string, names ...string) (string, error) {
	for _, name := range append([]string{os.Getenv(variable)}, names...) {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("no %s on PATH or in $%s", names[0], variable)
}

func needBrowser(t testing.TB, err error) {
	if err != nil && os.Getenv("XEISA_REQUIRE_BROWSER") != "1" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
}

// driver works one tab of a browser. Its methods end the test when they fail. Anything on
// the console fails it too, and that is where exceptions and breaches of the security policy go.
type driver interface {
	navigate(address string)
	reload()
	resize(width, height int)
	press(keys string)
	mouse(mouseAction, point)
	// evaluate runs a script that promises a string.
	evaluate(script string) string
	screenshot() []byte
}

type (
	point       [2]int
	mouseAction int
)

const (
	mouseDown mouseAction = iota
	mouseDrag
	mouseUp
)

// tab is a page open in a browser.
type tab struct {
	testing.TB
	driver
}

// inBrowsers runs a test on a page in each browser.
func inBrowsers(t *testing.T, page []byte, test func(b tab)) {
	t.Run("chromium", func(t *testing.T) { test(open(t, newChromium(t), page)) })
	t.Run("firefox", func(t *testing.T) { test(open(t, newFirefox(t), page)) })
}

// open shows a page from a file, in a laptop's window.
func open(t testing.TB, d driver, page []byte) tab {
	file := writeFile(t, t.TempDir(), "report.html", page)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	d.resize(1280, 720)
	d.navigate(address.String())
	return tab{t, d}
}

func parse[T any](t testing.TB, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

// value gives that of a JavaScript expression.
func value[T any](b tab, expression string) T {
	b.Helper()
	return parse[T](b, []byte(b.evaluate("(async () => JSON.stringify(await ("+expression+") ?? null))()")))
}

// do runs statements, and lets the page draw their outcome.
func (b tab) do(statements string) {
	b.Helper()
	value[bool](b, "new Promise(done => { "+statements+"; requestAnimationFrame(() => setTimeout(done, 0, true)) })")
}

// find uses the search box. Chromium's driver types its slash even where a browser would not.
func (b tab) find(text string) { b.press("/" + backspace + text + enter) }

// pointAt brings into sight the first element that matches selector and holds text, and returns a point within it.
func (b tab) pointAt(selector, text string) point {
	b.Helper()
	b.want(selector, text)
	node := matches(selector) + ".find(node => node.textContent.includes(" + strconv.Quote(text) + "))"
	// What comes into sight is laid out only then, and may move the element.
	for last := (point{-1, -1}); ; {
		b.do(node + `.scrollIntoView({block: "nearest"})`)
		at := value[point](b, "(box => [box.x + box.width / 2, box.y + box.height / 2].map(Math.round))("+node+".getClientRects()[0])")
		if at == last {
			return at
		}
		last = at
	}
}

func (b tab) click(selector, text string) {
	b.Helper()
	at := b.pointAt(selector, text)
	b.mouse(mouseDown, at)
	b.mouse(mouseUp, at)
}

func matches(selector string) string {
	return "[...document.querySelectorAll(" + strconv.Quote(selector) + ")]"
}

func (b tab) texts(selector string) []string {
	b.Helper()
	return value[[]string](b, matches(selector)+".map(node => node.textContent)")
}

func (b tab) count(selector string) int { b.Helper(); return len(b.texts(selector)) }

// eventually waits for a JavaScript condition, and reports whether it came true.
func (b tab) eventually(condition string) bool {
	b.Helper()
	for start := time.Now(); !value[bool](b, "Boolean("+condition+")"); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 10*time.Second {
			return false
		}
	}
	return true
}

// wantValue waits until a JavaScript expression gives a string.
func (b tab) wantValue(expression, want string) {
	b.Helper()
	if !b.eventually(expression + " === " + strconv.Quote(want)) {
		b.Fatalf("%s is %q, want %q", expression, value[string](b, expression), want)
	}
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
