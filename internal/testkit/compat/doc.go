// Package compat is the tests that hold the project to its promises: the
// records in api/, files that earlier releases wrote, and the import rules.
package compat
