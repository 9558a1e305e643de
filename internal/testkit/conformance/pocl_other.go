//go:build !linux

package main

import "errors"

func answers(*program) ([]byte, error) { return nil, errors.New("PoCL is used only on Linux") }
