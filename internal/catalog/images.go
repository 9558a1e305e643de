package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/embedded"
)

// imageReader reads the images of one file, one at a time, so that a library of any size fits in memory.
type imageReader struct {
	*reader
	e            *entry
	broken       []*Kernel // each stands for a damaged image
	passed       []string  // the images for other hardware, each name once
	unpackedSize int64
}

// addImages adds the kernels of the images in a file. It returns otherwise if the file has no image.
// With onlyDevice, all of the file should be images.
func (r *reader) addImages(e *entry, c *content, onlyDevice bool, otherwise error) error {
	ir := imageReader{reader: r, e: e}
	if err := ir.addAll(c.source, c.parts, onlyDevice, 0); err != nil {
		e.kernels = nil
		return err
	}
	e.kernels = append(e.kernels, ir.broken...)
	switch {
	case len(e.kernels) > 0:
		return nil
	case len(ir.passed) > 0:
		return &container.Refusal{
			Cause: "holds code only for " + strings.Join(ir.passed, ", "),
			Cure:  "give one that was built for " + cmp.Or(arch.Only(r.Platform), arch.All).String(),
		}
	case len(e.unread) > 0:
		return container.Unread("its device code is "+e.unread[0].what, e.unread[0].cure)
	}
	return otherwise
}

// addAll adds the images of a source that lies within depth compressed images. An error ends the file.
func (ir *imageReader) addAll(from *source, file *io.SectionReader, onlyDevice bool, depth int) error {
	const deepest = 2
	images, err := embedded.Search(file, onlyDevice)
	for _, image := range images {
		switch part := image.In(file); {
		case err != nil:
			return err
		case image.Err != nil:
			ir.addBroken(image, image.Err)
		case image.Kind == embedded.Program:
			err = ir.addProgram(from, image, part)
		case image.Kind == embedded.Compressed && depth < deepest:
			err = ir.addCompressed(from, image, depth)
		default:
			err = ir.addUnread(ir.e, unreadImage(image), part)
		}
	}
	return err
}

func (ir *imageReader) addCompressed(from *source, image embedded.Image, depth int) error {
	inner := ir.unpackedFrom(from, image.At, image.Size)
	data, err := inner.unpacked.get()
	if ir.unpackedSize += int64(len(data)); err != nil {
		ir.addBroken(image, err)
	} else if err := ir.addAll(inner, sectionOf(data), true, depth+1); err != nil {
		return err
	}
	return container.FileLimit.Check(ir.unpackedSize)
}

// addProgram adds an image's kernels, if -p selects it.
func (ir *imageReader) addProgram(from *source, image embedded.Image, part *io.SectionReader) error {
	data, err := readWithin(part, container.ProgramLimit)
	p, program := parsed{}, container.Region{Data: data, At: image.At}
	if err == nil {
		p, err = ir.parseImage(program)
	}
	switch other, isOther := errors.AsType[arch.Unsupported](err); {
	case isOther:
		return ir.passUnsupported(image.Member, other, part)
	case container.IsUnread(err) && image.Member != "generic_ir": // which the other members were compiled from
		return ir.addUnread(ir.e, unreadFor(err), part)
	case container.IsForeign(err):
	case err != nil:
		ir.addBroken(image, err)
	case ir.Platform != 0 && p.Platform != 0 && p.Platform != ir.Platform:
		ir.pass(image.Member, p.Platform.String())
	default:
		// Nothing of the image is kept but the names and places of its kernels.
		file := file{source: from}
		facts := ir.lazyFacts(file.span(program))
		for i, k := range ir.kernelsOf(p, file, image.Member) {
			k.facts = func() (container.Facts, error) {
				all, err := facts.get()
				if err != nil {
					return container.Facts{}, inFile(k.Where(), err)
				}
				return all[i], nil
			}
			ir.e.kernels = append(ir.e.kernels, k)
		}
	}
	return nil
}

// parseImage leaves out the program's description, which is most of the work,
// unless that is needed to tell which kernels call the functions of another.
func (ir *imageReader) parseImage(image container.Region) (parsed, error) {
	p, err := ir.parseContainer(image, true)
	if err == nil && !ir.CodeOnly && p.HasLibrary() {
		return ir.parseContainer(image, false)
	}
	return p, err
}

// pass notes an image for other hardware, and reports whether it is the first of its name.
func (ir *imageReader) pass(member, hardware string) (first bool) {
	if member != "" {
		hardware = member + " (" + hardware + ")"
	}
	if first = !slices.Contains(ir.passed, hardware); first {
		ir.passed = append(ir.passed, hardware)
	}
	return first
}

func (ir *imageReader) passUnsupported(member string, other arch.Unsupported, part *io.SectionReader) error {
	e, what := ir.e, "a program"
	if member != "" {
		what = "member " + member
	}
	if ir.pass(member, string(other)) {
		e.notes = append(e.notes, fmt.Sprintf("%s: passed over %s, %v", displayPath(e.path), what, other))
		e.unsupported = append(e.unsupported, inFile(where(e.path, member), other))
	}
	if ir.Platform != 0 {
		return nil
	}
	return ir.addUnread(e, unread{what: what + ", " + other.Error(), cure: "choose one platform with -p", member: member, noted: true}, part)
}

func (ir *imageReader) addBroken(image embedded.Image, err error) {
	if image.Member == "" && image.At > 0 {
		err = fmt.Errorf("the image at %#x: %w", image.At, err)
	}
	ir.broken = append(ir.broken, &Kernel{Name: cmp.Or(image.Member, ir.e.name()), Member: image.Member, Err: inFile(where(ir.e.path, image.Member), err)})
}
