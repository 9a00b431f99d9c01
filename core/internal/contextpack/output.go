package contextpack

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/tracelet/tracelet/core/internal/disk"
)

// DefaultOutput is the file that the command writes unless told otherwise.
const DefaultOutput = "tracelet-pack.md"

// resolveOutput checks where a pack is to go, and gives that path with no symbolic link in it.
func resolveOutput(d disk.Disk, dir, typed string) (string, error) {
	folder, rest := disk.Abs(dir, typed), ""
	for !d.Lstat(folder).Exists && disk.Parent(folder) != folder {
		folder, rest = disk.Parent(folder), "/"+path.Base(folder)+rest
	}
	resolved, err := d.Realpath(folder)
	if err != nil {
		return "", refuse("the output %s cannot be reached: %v", typed, err)
	}
	mode, output := d.Lstat(resolved).Mode, strings.TrimSuffix(resolved, "/")+rest
	switch extension := strings.ToLower(path.Ext(output)); {
	case rest == "" && mode.IsDir() || strings.HasSuffix(typed, "/"):
		return "", refuse("the output %s is a directory: name a file that ends in .md or .markdown", typed)
	case extension != ".md" && extension != ".markdown":
		return "", refuse("the output file must end in .md or .markdown, and %s does not", output)
	case rest != "" && !mode.IsDir():
		return "", refuse("the output's parent %s is a file, not a directory", folder)
	case rest == "" && !mode.IsRegular():
		return "", refuse("the output %s is not a regular file", typed)
	}
	return output, nil
}

// Save writes the pack in place, so an existing file keeps its permissions and
// an interruption leaves no temporary file. A new one gets what the umask allows.
func (b *Builder) Save(d disk.Disk) error {
	if err := d.MkdirAll(disk.Parent(b.Output), fs.ModePerm); err != nil {
		return fmt.Errorf("cannot write the pack: %w", err)
	}
	file, err := d.OpenFile(b.Output, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write the pack: %w", err)
	}
	out := bufio.NewWriterSize(file, 1<<20)
	for _, piece := range b.pieces() {
		_, _ = out.WriteString(piece) // Flush reports the first error.
	}
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		_ = d.Remove(b.Output) // Half a pack must not pass for a whole one.
		return fmt.Errorf("cannot write the pack: %w", err)
	}
	return nil
}
