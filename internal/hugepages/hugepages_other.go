//go:build !linux

package hugepages

// More does nothing here.
func More() {}
