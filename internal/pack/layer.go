package pack

import (
	"archive/tar"
	"cmp"
	"io"
	"io/fs"
	"os"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// A file of an image belongs to root, and has no time.
type file struct {
	name string
	mode fs.FileMode
	// Its content is text, or else that of the file from. A plugin may have a gigabyte.
	text []byte
	from string
}

func layerOf(files []file, on base) (v1.Layer, error) {
	open := func() (io.ReadCloser, error) {
		r, w := io.Pipe()
		go func() { w.CloseWithError(writeTar(w, files, on)) }()
		return r, nil
	}
	return tarball.LayerFromOpener(open, tarball.WithCompressedCaching)
}

func writeTar(out io.Writer, files []file, on base) error {
	archive, written := tar.NewWriter(out), map[string]bool{}
	for _, f := range files {
		// A folder that is left out gets its rights from whatever unpacks the layer. One of the base may be a link.
		folder := ""
		for _, part := range strings.SplitAfter(f.name, "/")[:strings.Count(f.name, "/")] {
			folder += part
			if written[folder] || on.paths[strings.TrimSuffix(folder, "/")] {
				continue
			}
			written[folder] = true
			if err := (file{name: folder, mode: fs.ModeDir | 0o755}).write(archive); err != nil {
				return err
			}
		}
		if err := f.write(archive); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (f file) write(archive *tar.Writer) error {
	const sticky = 0o1000
	header := &tar.Header{Name: f.name, Typeflag: tar.TypeReg, Mode: int64(f.mode.Perm()), Size: int64(len(f.text))}
	if f.mode.IsDir() {
		header.Typeflag = tar.TypeDir
	}
	if f.mode&fs.ModeSticky != 0 {
		header.Mode |= sticky
	}
	if f.from == "" {
		headerErr := archive.WriteHeader(header)
		_, err := archive.Write(f.text)
		return cmp.Or(headerErr, err)
	}

	in, err := os.Open(f.from)
	if err != nil {
		return err
	}
	defer in.Close() //nolint:errcheck // Only read.
	info, err := in.Stat()
	if err != nil {
		return err
	}
	header.Size = info.Size()
	headerErr := archive.WriteHeader(header)
	_, err = io.Copy(archive, in)
	return cmp.Or(headerErr, err)
}
