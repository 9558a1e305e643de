package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io/fs"
	"strings"
)

//go:embed assets
var assets embed.FS

// bundle joins the assets that match pattern, in the order of their names.

func bundle(pattern string) string {
	var joined strings.Builder
	names, _ := fs.Glob(assets, "assets/"+pattern)
	for _, name := range names {
		content, _ := assets.ReadFile(name)
		joined.Write(content)
	}
	// A browser hashes what it has parsed, and parsing drops the returns of a Windows checkout.
	return strings.ReplaceAll(joined.String(), "\r\n", "\n")
}

// policy lets the page use its own style and script, and nothing else.
func policy(style, script string) string {
	return "default-src 'none'; style-src " + hashSource(style) + "; script-src " + hashSource(script) +
		"; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
}

func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
