// Package hugepages, once imported, has Linux back the first 16 MiB of the heap
// with huge pages. A short run otherwise spends a fifth of its time on first
// touching small ones.
//
// It imports little, so that it starts before the packages that allocate. It
// leans on how Go lays out its heap; should that change, only speed is lost.
package hugepages
