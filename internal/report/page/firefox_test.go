package page_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// object is the parameters of a command, whose shapes are the protocol's.
type object = map[string]any

// bidi is a session of WebDriver BiDi, which Firefox speaks in place of the DevTools protocol.
type bidi struct {
	socket  *websocket.Conn
	sent    int
	console []string
}

// send carries out one command. It keeps what the console said meanwhile.
func (s *bidi) send(method string, params object) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	s.sent++
	if err := wsjson.Write(ctx, s.socket, object{"id": s.sent, "method": method, "params": params}); err != nil {
		return nil, err
	}
	for {
		var reply struct {
			Type, Message string
			Result        json.RawMessage
			Params        struct{ Text string }
		}
		switch err := wsjson.Read(ctx, s.socket, &reply); {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", method, err)
		case reply.Type == "event":
			s.console = append(s.console, reply.Params.Text)
		case reply.Type == "error":
			return nil, fmt.Errorf("%s: %s", method, reply.Message)
		default:
			return reply.Result, nil
		}
	}
}

// startFirefox starts one for all tests.
var startFirefox = sync.OnceValues(func() (*bidi, error) {
	address, err := launchFirefox()
	if err != nil {
		return nil, err
	}
	socket, _, err := websocket.Dial(context.Background(), address+"/session", nil)
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	s := &bidi{socket: socket}
	atExit(func() { s.send("browser.close", object{}) })
	_, err = s.send("session.new", object{"capabilities": object{}})
	if err == nil {
		_, err = s.send("session.subscribe", object{"events": []string{"log.entryAdded"}})
	}
	if err == nil { // Firefox does not log these by itself
		const relay = `() => addEventListener("securitypolicyviolation", event => console.error(event.violatedDirective))`
		_, err = s.send("script.addPreloadScript", object{"functionDeclaration": relay})
	}
	return s, err
})

// launchFirefox returns the address at which it listens.
func launchFirefox() (string, error) {
	path, err := findProgram("XEISA_FIREFOX", "firefox-esr", "firefox")
	if err != nil {
		return "", err
	}
	profile, err := os.MkdirTemp("", "xeisa-firefox")
	if err != nil {
		return "", err
	}
	atExit(func() { os.RemoveAll(profile) })
	program := exec.Command(path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0", "about:blank")
	log, err := program.StderrPipe()
	if err == nil {
		err = program.Start()
	}
	if err != nil {
		return "", err
	}
	atExit(func() {
		defer time.AfterFunc(5*time.Second, func() { program.Process.Kill() }).Stop()
		program.Wait()
	})
	defer time.AfterFunc(patience, func() { program.Process.Kill() }).Stop()
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); ok {
			go io.Copy(io.Discard, log)
			return address, nil
		}
	}
	return "", errors.New(path + " ended before it listened")
}

// firefox is a tab.
type firefox struct {
	testing.TB
	session *bidi
	context string
}

func newFirefox(t testing.TB) driver {
	session, err := startFirefox()
	needBrowser(t, err)
	f := firefox{TB: t, session: session}
	f.context = parse[struct{ Context string }](t, f.do("browsingContext.create", object{"type": "tab"})).Context
	t.Cleanup(func() {
		f.do("browsingContext.close", object{"context": f.context})
		for _, message := range session.console {
			t.Errorf("console: %s", message)
		}
		session.console = nil
	})
	return f
}

func (f firefox) do(method string, params object) []byte {
	f.Helper()
	result, err := f.session.send(method, params)
	if err != nil {
		f.Fatal(err)
	}
	return result
}

func (f firefox) navigate(address string) {
	f.do("browsingContext.navigate", object{"context": f.context, "url": address, "wait": "complete"})
}

func (f firefox) reload() {
	f.do("browsingContext.reload", object{"context": f.context, "wait": "complete"})
}

func (f firefox) resize(w, h int) {
	f.do("browsingContext.setViewport", object{"context": f.context, "viewport": object{"width": w, "height": h}})
}

func (f firefox) screenshot() []byte {
	return parse[struct{ Data []byte }](f, f.do("browsingContext.captureScreenshot", object{"context": f.context})).Data
}

func (f firefox) evaluate(script string) string {
	outcome := parse[struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}](f, f.do("script.evaluate", object{"expression": script, "target": object{"context": f.context}, "awaitPromise": true, "userActivation": true}))
	if outcome.ExceptionDetails != nil {
		f.Fatal(outcome.ExceptionDetails.Text)
	}
	return outcome.Result.Value
}

func (f firefox) perform(device string, actions ...object) {
	f.do("input.performActions", object{"context": f.context, "actions": []object{{"type": device, "id": device, "actions": actions}}})
}

var webDriverKeys = strings.NewReplacer(backspace, "\ue003", enter, "\ue006", escape, "\ue00c")

func (f firefox) press(keys string) {
	var actions []object
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	f.perform("key", actions...)
}

func (f firefox) mouse(action mouseAction, at point) {
	kind := [...]string{mouseDown: "pointerDown", mouseDrag: "pause", mouseUp: "pointerUp"}[action]
	f.perform("pointer", object{"type": "pointerMove", "x": at[0], "y": at[1]}, object{"type": kind, "button": 0})
}
