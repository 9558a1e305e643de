package zebin

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container"
)

// maxZeInfo bounds the YAML parser, which needs about fifty times its input.
const maxZeInfo = 32 << 20

// parseZeInfo returns the description of each kernel, by name. Keys that it
// does not know are kept, so that a difference in them is seen.
func parseZeInfo(text []byte) (map[string]*container.Description, error) {
	text = bytes.TrimRight(text, "\x00")
	if len(text) > maxZeInfo {
		return nil, fmt.Errorf("over the limit of %d MiB", maxZeInfo>>20)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	if len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("not a YAML mapping")
	}
	top := map[string]*yaml.Node{"version": {}, "kernels": {}, "functions": {}}
	for key, value := range fields(document.Content[0]) {
		top[key] = value
	}
	descriptions := map[string]*container.Description{}
	for _, kernel := range top["kernels"].Content {
		name, d := describeKernel(kernel)
		if name == "" || descriptions[name] != nil {
			return nil, fmt.Errorf("line %d: a kernel has no name of its own", kernel.Line)
		}
		d.StatesSpill = statesSpill(top["version"].Value)
		descriptions[name] = d
	}
	if library := descriptions[container.LibraryName]; library != nil {
		for _, function := range top["functions"].Content {
			name, d := describeKernel(function)
			addFunction(library, name, d)
		}
	}
	return descriptions, nil
}

// statesSpill reports whether a version of the format is known to have spill_size.
func statesSpill(version string) bool {
	first, second, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(first)
	minor, _ := strconv.Atoi(second)
	return major > 1 || major == 1 && minor >= 45
}

func describeKernel(kernel *yaml.Node) (name string, d *container.Description) {
	d = &container.Description{Env: container.Record{}}
	for key, value := range fields(kernel) {
		switch key {
		case "name":
			name = value.Value
		case "execution_env":
			d.Env = recordOf(value)
		case "payload_arguments":
			d.Payload = recordsOf(value)
		case "per_thread_payload_arguments":
			d.PerThread = recordsOf(value)
		case "binding_table_indices":
			d.Bindings = recordsOf(value)
		case "per_thread_memory_buffers":
			d.Buffers = recordsOf(value)
		case "user_attributes": // the source's words; what they did is in execution_env
			if why := recordOf(value)["invalid_kernel"]; why != "" {
				d.Other = append(d.Other, decode.Setting{Name: "invalid_kernel", Value: why})
			}
		case "debug_env":
		default:
			if text := flatten(value); text != "" {
				d.Other = append(d.Other, decode.Setting{Name: key, Value: text})
			}
		}
	}
	return name, d
}

// addFunction records what a function asks beyond what its library does.
func addFunction(d *container.Description, name string, function *container.Description) {
	for key, value := range function.Env {
		if d.Env[key] != value && !container.RestatesCode(key) {
			d.Other = append(d.Other, decode.Setting{Name: "function " + name, Value: key + "=" + value})
		}
	}
}

func fields(mapping *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 1; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i-1].Value, mapping.Content[i]) {
				return
			}
		}
	}
}

func recordOf(mapping *yaml.Node) container.Record {
	r := container.Record{}
	for key, value := range fields(mapping) {
		if text := flatten(value); text != "false" && text != "" {
			r[key] = text
		}
	}
	return r
}

func recordsOf(list *yaml.Node) []container.Record {
	var records []container.Record
	for _, item := range list.Content {
		records = append(records, recordOf(item))
	}
	return records
}

// flatten writes a value on one line. It does not follow aliases, which no
// compiler writes and which can blow a small text up.
func flatten(node *yaml.Node) string {
	var parts []string
	switch node.Kind {
	case yaml.MappingNode:
		for key, value := range recordOf(node) {
			parts = append(parts, key+"="+value)
		}
		slices.Sort(parts)
		return strings.Join(parts, " ")
	case yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, flatten(item))
		}
		return strings.Join(parts, ", ")
	}
	return node.Value
}
