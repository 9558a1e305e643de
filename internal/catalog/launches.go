package catalog

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The files that make a folder a launch, as the OpenCL Intercept Layer captures it.
const (
	LaunchSizes   = "worksizes.txt"
	LaunchProgram = "DeviceBinary0.bin"
	LaunchName    = "kernelName.txt"
)

// programOfLaunch narrows the files of a captured launch to its program. The others are arguments, which can look like code.
func programOfLaunch(list []fs.DirEntry) []fs.DirEntry {
	named := func(name string) int {
		return slices.IndexFunc(list, func(item fs.DirEntry) bool { return item.Name() == name })
	}
	if program := named(LaunchProgram); program >= 0 && named(LaunchSizes) >= 0 {
		return list[program : program+1]
	}
	return list
}

// markLaunched gives the kernel that a launch runs its folder. A folder's input keeps only that one of the program.
func (e *entry) markLaunched() {
	if e.name() != LaunchProgram {
		return
	}
	folder := filepath.Dir(e.path)
	if _, err := os.Stat(filepath.Join(folder, LaunchSizes)); err != nil {
		return
	}
	text, _ := os.ReadFile(filepath.Join(folder, LaunchName)) // without it, the launch says what is wrong
	isLaunched := func(k *Kernel) bool { return k.Name == strings.TrimSpace(string(text)) }
	if e.inFolder && slices.ContainsFunc(e.kernels, isLaunched) {
		e.kernels = slices.DeleteFunc(e.kernels, func(k *Kernel) bool { return !isLaunched(k) })
	}
	for _, k := range e.kernels {
		if isLaunched(k) || len(e.kernels) == 1 {
			k.Launch = folder
		}
	}
}

// BufferSizes lists those of the kernel's launch in ascending order, which tell one problem from another.
func (k *Kernel) BufferSizes() (sizes []int64) {
	if k.Launch == "" {
		return nil
	}
	files, _ := os.ReadDir(filepath.Join(k.Launch, "Pre"))
	for _, file := range files {
		if info, err := file.Info(); err == nil {
			sizes = append(sizes, info.Size())
		}
	}
	slices.Sort(sizes)
	return sizes
}
