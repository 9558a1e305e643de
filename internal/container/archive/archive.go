// Package archive reads Unix ar archives: fat binaries, and the host's static libraries.
package archive

import (
	"io"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/internal/container"
)

const Magic = "!<arch>\n"

// Member is a file in an archive. In a fat binary it is one device's container.
type Member struct {
	Name     string
	At, Size int64
}

// Members returns the members of the archive that file starts with, padding and
// tables left out, and the offset of the first thing that is no member.
func Members(file *io.SectionReader) (members []Member, end int64, err error) {
	var header [60]byte
	for end = int64(len(Magic)); ; {
		if n, _ := file.ReadAt(header[:], end); n < len(header) || string(header[58:]) != "`\n" {
			return members, end, nil
		}
		name, at := strings.TrimRight(string(header[:16]), " /"), end+int64(len(header))
		size, err := strconv.ParseInt(strings.TrimSpace(string(header[48:58])), 10, 64)
		if err != nil || size < 0 || size > file.Size()-at {
			return members, end, container.Damaged("archive member %s is cut short", name)
		}
		end = min(at+size+size%2, file.Size())
		if name != "" && name != "/SYM64" && !strings.HasPrefix(name, "pad_") {
			members = append(members, Member{strings.TrimPrefix(name, "64."), at, size})
		}
	}
}
