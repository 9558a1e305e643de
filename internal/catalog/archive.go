package catalog

import (
	"strconv"
	"strings"
)

const archiveMagic = "!<arch>\n"

// member is one device's container in a fat binary.
type member struct {
	name string
	region
}

// parseArchive returns the members of a Unix ar archive, padding left out.
func parseArchive(file region) ([]member, error) {
	const headerSize = 60
	c := cursor{rest: file}
	c.take(uint32(len(archiveMagic)))
	var members []member
	for len(c.rest.data) > 0 {
		at := c.rest.at
		header := string(c.take(headerSize).data)
		if c.short || header[58:] != "`\n" {
			return nil, damaged("no header of an archive member at offset %#x", at)
		}
		name := strings.TrimRight(header[:16], " /")
		size, err := strconv.ParseUint(strings.TrimSpace(header[48:58]), 10, 32)
		body := c.take(uint32(size))
		if err != nil || c.short {
			return nil, damaged("archive member %s is cut short", name)
		}
		if size%2 == 1 && len(c.rest.data) > 0 {
			c.take(1)
		}
		if name != "" && !strings.HasPrefix(name, "pad_") {
			members = append(members, member{strings.TrimPrefix(name, "64."), body})
		}
	}
	return members, nil
}
