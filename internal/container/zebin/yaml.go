package zebin

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/xeisa/xeisa/internal/container"
)

// maxZeInfo bounds the YAML parser, which needs about fifty times its input.
const maxZeInfo = 32 << 20

// parseMapping returns the one mapping that a text holds.
func parseMapping(text []byte) (*yaml.Node, error) {
	text = bytes.TrimRight(text, "\x00")
	if len(text) > maxZeInfo {
		return nil, fmt.Errorf("over the limit of %d MiB", maxZeInfo>>20)
	}
	var document, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); err != nil {
		return nil, err
	}
	if len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("not a YAML mapping")
	}
	if decoder.Decode(&next) == nil {
		return nil, fmt.Errorf("line %d: a second document", next.Line)
	}
	return document.Content[0], checkPlain(&document, 0)
}

// checkPlain refuses what no compiler writes and flatten could not keep apart, or only at great cost.
func checkPlain(node *yaml.Node, depth int) error {
	const deepest = 32
	switch {
	case node.Kind == yaml.AliasNode:
		return fmt.Errorf("line %d: an alias, which the driver does not read", node.Line)
	case depth > deepest:
		return fmt.Errorf("line %d: nested over the limit of %d levels", node.Line, deepest)
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: a key that is not a word", child.Line)
		}
		if err := checkPlain(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func isEmpty(node *yaml.Node) bool { return node.Value == "" && len(node.Content) == 0 }

// fields yields a mapping's keys and values. Anything else is the value of one key.
func fields(node *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		if node.Kind != yaml.MappingNode && !isEmpty(node) {
			yield("value", node)
			return
		}
		for i := 1; i < len(node.Content); i += 2 {
			if !yield(node.Content[i-1].Value, node.Content[i]) {
				return
			}
		}
	}
}

// items returns a list's items. Anything else is one item.
func items(node *yaml.Node) []*yaml.Node {
	if node.Kind != yaml.SequenceNode && !isEmpty(node) {
		return []*yaml.Node{node}
	}
	return node.Content
}

// recordOf keeps the last value of a key, as the driver does.
func recordOf(mapping *yaml.Node) container.Record {
	r := container.Record{}
	for key, value := range fields(mapping) {
		r[key] = flatten(value)
	}
	maps.DeleteFunc(r, container.IsUnset)
	return r
}

func recordsOf(list *yaml.Node) []container.Record {
	var records []container.Record
	for _, item := range items(list) {
		records = append(records, recordOf(item))
	}
	return records
}

// flatten writes a value on one line, which is never empty.
func flatten(node *yaml.Node) string {
	var parts []string
	switch {
	case isEmpty(node):
		return "empty"
	case node.Kind == yaml.MappingNode:
		for key, value := range recordOf(node) {
			parts = append(parts, key+"="+value)
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, "; ") + "}"
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			if text := flatten(item); item.Kind == yaml.SequenceNode {
				parts = append(parts, "["+text+"]")
			} else {
				parts = append(parts, text)
			}
		}
		return strings.Join(parts, ", ")
	}
	return node.Value
}
