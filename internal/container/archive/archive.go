// Package archive reads fat binaries, which are Unix ar archives.
package archive

import (
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/internal/container"
)

const Magic = "!<arch>\n"

// Member is one device's container in a fat binary.
type Member struct {
	Name string
	container.Region
}

// Parse returns the members of a Unix ar archive, padding left out.
func Parse(file container.Region) ([]Member, error) {
	const headerSize = 60
	c := container.Cursor{Rest: file}
	c.Take(uint32(len(Magic)))
	var members []Member
	for len(c.Rest.Data) > 0 {
		at := c.Rest.At
		header := string(c.Take(headerSize).Data)
		if c.Short || header[58:] != "`\n" {
			return nil, container.Damaged("no header of an archive member at offset %#x", at)
		}
		name := strings.TrimRight(header[:16], " /")
		size, err := strconv.ParseUint(strings.TrimSpace(header[48:58]), 10, 32)
		body := c.Take(uint32(size))
		if err != nil || c.Short {
			return nil, container.Damaged("archive member %s is cut short", name)
		}
		if size%2 == 1 && len(c.Rest.Data) > 0 {
			c.Take(1)
		}
		if name != "" && !strings.HasPrefix(name, "pad_") {
			members = append(members, Member{strings.TrimPrefix(name, "64."), body})
		}
	}
	return members, nil
}
