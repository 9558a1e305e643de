package zebin

import (
	"fmt"
	"maps"

	"go.yaml.in/yaml/v3"

	"github.com/xeisa/xeisa/internal/container"
)

// parseZeInfo returns the description of each kernel, by name, and gives p what
// concerns them all. Keys that it does not know are kept, so that a difference in them is seen.
func parseZeInfo(p *container.Program, text []byte) (map[string]*container.Description, error) {
	top, err := parseMapping(text)
	if err != nil {
		return nil, err
	}
	var version string
	var kernels, functions, sources []*yaml.Node
	for key, value := range fields(top) {
		switch key {
		case "version":
			version = flatten(value)
			p.FormatSpecific = append(p.FormatSpecific, container.Verbatim(".ze_info version", era(version)))
		case "kernels":
			kernels = append(kernels, items(value)...)
		case "functions":
			functions = append(functions, items(value)...)
		case "kernels_misc_info":
			sources = append(sources, items(value)...)
		case "global_host_access_table":
			addHostNames(p, recordsOf(value))
		case container.CachePolicy:
			p.Settings = append(p.Settings, container.Verbatim(key, flatten(value)))
		default:
			if !isHarmlessKey(key) {
				p.Settings = append(p.Settings, container.Verbatim("program's "+key, flatten(value)))
			}
		}
	}
	descriptions := map[string]*container.Description{}
	for _, kernel := range kernels {
		name, d := describeKernel(kernel)
		if name == "" || descriptions[name] != nil {
			return nil, fmt.Errorf("line %d: a kernel has no name of its own", kernel.Line)
		}
		d.StatesSpill = statesSpill(version)
		descriptions[name] = d
	}
	for _, function := range functions {
		addFunction(p, descriptions[container.LibraryName], function)
	}
	for _, source := range sources {
		addSourceInfo(p, descriptions, source)
	}
	return descriptions, nil
}

// statesSpill reports whether a version of the format is known to have spill_size.
func statesSpill(version string) bool {
	minor, ok := minorVersion(version)
	return ok && minor >= 45
}

func describeKernel(kernel *yaml.Node) (name string, d *container.Description) {
	d = &container.Description{Env: container.Record{}, Attributes: container.Record{}}
	for key, value := range fields(kernel) {
		switch key {
		case "name":
			name = value.Value
		case "execution_env":
			maps.Copy(d.Env, recordOf(value))
		case "user_attributes":
			maps.Copy(d.Attributes, recordOf(value))
		case "payload_arguments":
			d.Payload = append(d.Payload, recordsOf(value)...)
		case "per_thread_payload_arguments":
			d.PerThread = append(d.PerThread, recordsOf(value)...)
		case "binding_table_indices":
			d.Bindings = append(d.Bindings, recordsOf(value)...)
		case "per_thread_memory_buffers":
			d.Buffers = append(d.Buffers, recordsOf(value)...)
		default:
			d.Other = append(d.Other, container.Verbatim("kernel's "+key, flatten(value)))
		}
	}
	return name, d
}

// addFunction records what a function asks beyond the registers and SIMD width of its library, if there is one.
func addFunction(p *container.Program, library *container.Description, function *yaml.Node) {
	name, asks := "", container.Record{}
	for key, value := range fields(function) {
		switch key {
		case "name":
			name = value.Value
		case "execution_env":
			maps.Copy(asks, recordOf(value))
		default:
			asks["entry's "+key] = flatten(value)
		}
	}
	if library != nil {
		maps.DeleteFunc(asks, func(key, value string) bool {
			return (key == "grf_count" || key == "simd_size") && value == library.Env[key]
		})
	}
	p.FunctionSettings = append(p.FunctionSettings, asks.Settings("function "+name+": ")...)
}

// addSourceInfo records what an item of kernels_misc_info holds besides the source's words.
func addSourceInfo(p *container.Program, descriptions map[string]*container.Description, item *yaml.Node) {
	name, rest := "", container.Record{}
	for key, value := range fields(item) {
		switch key {
		case "name":
			name = value.Value
		case "args_info":
			for n, argument := range recordsOf(value) {
				for _, word := range sourceWords {
					delete(argument, word)
				}
				for key, value := range argument {
					rest[fmt.Sprintf("args_info[%d].%s", n, key)] = value
				}
			}
		default:
			rest[key] = flatten(value)
		}
	}
	addTo(p, descriptions[name], "kernels_misc_info.", rest)
}

// addTo gives a record's keys to one kernel, or without it to all.
func addTo(p *container.Program, d *container.Description, prefix string, r container.Record) {
	if d != nil {
		d.Other = append(d.Other, r.Settings(prefix)...)
	} else {
		p.Settings = append(p.Settings, r.Settings(prefix)...)
	}
}

func addHostNames(p *container.Program, table []container.Record) {
	for _, entry := range table {
		p.NameForHost(entry["host_name"], entry["device_name"])
		delete(entry, "host_name")
		delete(entry, "device_name")
		addTo(p, nil, "global_host_access_table.", entry)
	}
}
