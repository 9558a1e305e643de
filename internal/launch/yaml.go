package launch

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/plain"
)

// Format is the newest version of the YAML form. Every later release reads every earlier one.
const Format = 1

// A mapping is the values of a YAML mapping, by key.
type mapping map[string]*yaml.Node

// A yamlReader keeps the first error, so that its callers need not look after each value.
type yamlReader struct {
	*Launch
	err error
}

func (r *yamlReader) fail(at *yaml.Node, err error) {
	if r.err == nil && err != nil {
		r.err = fmt.Errorf("%s:%d: %w", r.Path, at.Line, err)
	}
}

func (l *Launch) readYAML() error {
	const cure = "give a YAML launch or a captured folder first, and the kernel after it"
	text, err := l.readText(l.Path)
	if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return fmt.Errorf("%s: not a launch: %s; %s", l.Path, strings.TrimPrefix(err.Error(), "yaml: "), cure)
	}
	if len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode {
		return fmt.Errorf("%s: not a launch; %s", l.Path, cure)
	}
	r, top := &yamlReader{Launch: l}, document.Content[0]
	// A later format may have other keys, so its number comes first.
	var version struct{ Format string }
	if top.Decode(&version) == nil && version.Format != fmt.Sprint(Format) {
		if version.Format == "" {
			return fmt.Errorf(`%s: does not say its format; start it with "format: %d"`, l.Path, Format)
		}
		return fmt.Errorf("%s: has format %.20q, and this xeisa reads up to %d; get a newer one", l.Path, version.Format, Format)
	}
	keys := r.mapping(top, "format", "binary", "kernel", "global", "local", "offset", "arguments")
	l.Name, l.Global, l.Local, l.Offset = r.text(keys["kernel"]), r.sizes(keys["global"]), r.sizes(keys["local"]), r.sizes(keys["offset"])
	if keys["binary"] != nil {
		l.Binary = r.path(keys["binary"])
	}
	if keys["global"] == nil {
		r.fail(top, errors.New("the key global is missing"))
	}
	for _, node := range items(keys["arguments"]) {
		if len(l.Arguments) == MaxArguments {
			r.fail(node, fmt.Errorf("over the limit of %d arguments", MaxArguments))
		}
		if r.err == nil {
			r.argument(node)
		}
	}
	return r.err
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// items returns those of a list, or a single value as a list of one.
func items(node *yaml.Node) []*yaml.Node {
	switch {
	case node == nil || node.Tag == "!!null":
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

func (r *yamlReader) mapping(node *yaml.Node, known ...string) mapping {
	m := mapping{}
	for i := 1; i < len(node.Content); i += 2 {
		key := node.Content[i-1]
		if !slices.Contains(known, key.Value) {
			r.fail(key, plain.Unknown("key", key.Value, known))
		} else if m[key.Value] != nil {
			r.fail(key, fmt.Errorf("the key %s comes twice", key.Value))
		}
		m[key.Value] = resolved(node.Content[i])
	}
	return m
}

func (r *yamlReader) text(node *yaml.Node) string {
	if node == nil {
		return ""
	}
	if node = resolved(node); node.Kind != yaml.ScalarNode {
		r.fail(node, errors.New("a single value is needed here"))
	}
	return node.Value
}

func (r *yamlReader) path(node *yaml.Node) string {
	path := filepath.FromSlash(r.text(node))
	if path == "" {
		r.fail(node, errors.New("a path is needed here"))
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.Path), path)
}

// size reads a number that is not negative. One that is absent is 0.
func (r *yamlReader) size(node *yaml.Node) int {
	if node == nil {
		return 0
	}
	n, err := parseElement(r.text(node), decode.UQ)
	if err != nil || n > 1<<48 {
		r.fail(node, fmt.Errorf("%.40q is not a size", r.text(node)))
		return 0
	}
	return int(n)
}

func (r *yamlReader) sizes(node *yaml.Node) (sizes []int) {
	for _, item := range items(node) {
		sizes = append(sizes, r.size(item))
	}
	return sizes
}

func (r *yamlReader) elements(node *yaml.Node, t decode.Type) (b []byte) {
	for _, item := range items(node) {
		bits, err := parseElement(r.text(item), t)
		r.fail(item, err)
		b = AppendElement(b, bits, t)
	}
	if len(b) == 0 {
		r.fail(node, errors.New("a number or a list of numbers is needed here"))
	}
	return b
}

// forms has the key that says what kind an argument is, and after it the others that this kind may have.
var forms = [][]string{
	{"value", "type"},
	{"bytes"},
	{"local"},
	{"count", "type", "fill", "seed", "offset", "expect"},
	{"file", "type", "offset", "expect"},
	{"same", "offset"},
}

func (r *yamlReader) argument(node *yaml.Node) {
	number := len(r.Arguments)
	r.Arguments = append(r.Arguments, driver.Argument{})
	a := &r.Arguments[number]
	if node = resolved(node); node.Tag == "!!null" {
		a.Value = make([]byte, 8)
		return
	}
	if node.Kind != yaml.MappingNode {
		r.fail(node, errors.New("an argument is a mapping, such as {type: int, value: 3}, or null"))
		return
	}
	keys := r.mapping(node, slices.Compact(slices.Sorted(slices.Values(slices.Concat(forms...))))...)
	form := slices.IndexFunc(forms, func(form []string) bool { return keys[form[0]] != nil })
	if form < 0 {
		r.fail(node, errors.New("an argument needs one of the keys value, bytes, local, count, file and same"))
		return
	}
	kind := forms[form][0]
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !slices.Contains(forms[form], key) {
			r.fail(node, fmt.Errorf("the key %s does not go with %s", key, kind))
		}
	}
	t := r.elementType(node, keys, kind == "value" || kind == "count")
	if a.Offset = r.size(keys["offset"]); r.err != nil {
		return
	}
	var err error
	switch value := keys[kind]; kind {
	case "value":
		a.Value = r.elements(value, t)
	case "bytes":
		if a.Value, err = hex.DecodeString(strings.Join(strings.Fields(r.text(value)), "")); err != nil {
			err = errors.New("bytes needs pairs of hexadecimal digits")
		}
	case "local":
		a.Local = r.size(value)
	case "count":
		a.Buffer = r.filled(keys, t, number)
	case "file":
		a.Buffer, err = r.readBuffer(r.path(value))
	case "same":
		if earlier := r.size(value); earlier < number && r.Arguments[earlier].Buffer != nil {
			a.Buffer, t = r.Arguments[earlier].Buffer, r.Types[earlier]
		} else {
			err = fmt.Errorf("argument %d is not an earlier buffer", earlier)
		}
	}
	r.fail(keys[kind], err)
	if r.Types[number] = t; keys["expect"] != nil && r.err == nil {
		r.expected(keys["expect"], number, t)
	}
}

func (r *yamlReader) elementType(argument *yaml.Node, keys mapping, needed bool) decode.Type {
	if keys["type"] == nil {
		if needed {
			r.fail(argument, errors.New("the key type is missing"))
		}
		return decode.TypeNone
	}
	t, err := TypeNamed(r.text(keys["type"]))
	r.fail(keys["type"], err)
	return t
}

func (r *yamlReader) expected(node *yaml.Node, argument int, t decode.Type) {
	var contents []byte
	var err error
	switch {
	case node.Kind != yaml.SequenceNode:
		contents, err = r.readBuffer(r.path(node))
	case t == decode.TypeNone:
		err = errors.New("a list needs the key type")
	default:
		contents = r.elements(node, t)
	}
	if r.fail(node, err); r.err == nil {
		r.fail(node, r.expect(argument, contents))
	}
}

// filled makes a buffer from a count and a fill.
func (r *yamlReader) filled(keys mapping, t decode.Type, argument int) []byte {
	count, fill := r.size(keys["count"]), keys["fill"]
	if count == 0 {
		r.fail(keys["count"], errors.New("a buffer needs at least one element"))
	}
	if r.fail(keys["count"], r.reserve(int64(count)*int64(sizeOf(t)))); r.err != nil {
		return nil
	}
	b := make([]byte, 0, count*sizeOf(t))
	switch {
	case fill == nil:
		return b[:cap(b)]
	case fill.Value == "index":
		for i := range uint64(count) {
			if t.IsFloat() {
				i = alu.FloatBits(float64(i), t)
			}
			b = AppendElement(b, i, t)
		}
	case fill.Value == "random":
		// The generator and the use of its bits are part of the format.
		random := rand.NewPCG(uint64(r.size(keys["seed"])), uint64(argument))
		for range count {
			bits := random.Uint64()
			if t.IsFloat() {
				bits = alu.FloatBits(float64(int64(bits)>>11)/(1<<52), t)
			}
			b = AppendElement(b, bits, t)
		}
	default:
		pattern := r.elements(fill, t)
		if len(pattern) > cap(b) {
			r.fail(fill, fmt.Errorf("the fill has more elements than the count of %d", count))
		}
		for len(b) < cap(b) && r.err == nil {
			b = append(b, pattern[:min(len(pattern), cap(b)-len(b))]...)
		}
	}
	return b
}
