package launch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/plain"
)

// A Witness is a launch to be saved, as the Intercept Layer would have captured it.
type Witness struct {
	driver.Launch
	Kernel   *decode.Kernel
	Expected map[int][]byte // by argument
}

// witnessNote marks a folder as one that xeisa wrote, and so may write over.
const witnessNote = "witness.txt"

var witnessFile = regexp.MustCompile(`^((before|after)/)?(witness\.txt|worksizes\.txt|kernelName\.txt|DeviceBinary0\.bin|Argument\d+\.bin|(Local|SVM_Arg_Offset_)\d+\.txt|(Pre|Post)/Witness_Arg_\d+_Buffer_\d+\.bin)$`)

// ClearWitness readies a folder for a witness, of which it keeps a note. It removes
// an earlier witness, and refuses a folder that holds anything else.
func ClearWitness(folder, note string) error {
	var files []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case !witnessFile.MatchString(name) || !exists(filepath.Join(folder, witnessNote)):
			return fmt.Errorf("has %s, which is no part of a witness; give --witness a new folder", name)
		default:
			files = append(files, filepath.Join(folder, name))
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(folder, 0o777)
	}
	for n := 0; err == nil && n < len(files); n++ {
		err = os.Remove(files[n])
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, witnessNote), []byte(note+"\n"), 0o666)
	}
	return fileError(folder, err)
}

// Save writes the launch into a folder that has none.
func (w Witness) Save(folder string) error {
	var sizes strings.Builder
	for _, size := range [][]int{w.Global, w.Local, w.Offset} {
		padded := append(slices.Clone(size), make([]int, len(w.Global)-len(size))...)
		fmt.Fprintln(&sizes, plain.Numbers(padded, " "))
	}
	files := map[string][]byte{catalog.LaunchSizes: []byte(sizes.String()), catalog.LaunchName: []byte(w.Kernel.Name), catalog.LaunchProgram: w.Kernel.Zebin}
	for n, a := range w.Arguments {
		switch {
		case len(a.Buffer) > 0:
			const handles = 0x7E15A << 44 // which no scalar is likely to be taken for
			number := slices.IndexFunc(w.Arguments, func(b driver.Argument) bool { return len(b.Buffer) > 0 && &b.Buffer[0] == &a.Buffer[0] })
			name := fmt.Sprintf("Witness_Arg_%d_Buffer_%d.bin", n, number)
			files["Pre/"+name], files["Post/"+name] = a.Buffer, w.Expected[n]
			files[fmt.Sprintf("SVM_Arg_Offset_%d.txt", n)] = fmt.Appendln(nil, a.Offset)
			a.Value = binary.LittleEndian.AppendUint64(nil, uint64(handles|number))
		case a.Local > 0:
			files[fmt.Sprintf("Local%d.txt", n)] = fmt.Appendln(nil, a.Local)
		}
		files[fmt.Sprintf("Argument%d.bin", n)] = a.Value
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(folder, name)
		if files[name] == nil {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, files[name], 0o666)); err != nil {
			return fileError(path, err)
		}
	}
	return nil
}
