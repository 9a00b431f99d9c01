package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// needs accepts one argument, called name, and up to optional more.
func needs(name string, optional int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usagef("%s needs %s", command.Name(), name)
		}
		return noMoreThan(1+optional)(command, args)
	}
}

func noMoreThan(count int) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) > count {
			return usagef("unexpected argument %q", args[count])
		}
		return nil
	}
}

// revisionAndTarget reads "[REV] [--] TARGET" from one or two arguments.
func revisionAndTarget(command *cobra.Command, args []string) (revision, target string, err error) {
	if dash := command.ArgsLenAtDash(); dash >= 0 && dash != len(args)-1 {
		return "", "", usagef("exactly one path must follow --")
	}
	if len(args) == 1 {
		return "", args[0], nil
	}
	if args[0] == "" {
		return "", "", usagef("the revision is empty")
	}
	return args[0], args[1], nil
}

// refuseEmpty keeps a script's unset variable from passing for an absent flag.
func refuseEmpty(command *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := command.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return usagef("--%s needs a value", name)
		}
	}
	return nil
}

func (a *app) where() api.Where { return api.Where{Dir: a.env.Dir} }

// onWindows looks at the current folder, since the module's GOOS is wasip1 everywhere.
func (a *app) onWindows() bool { return hasDrive(a.env.Dir) || strings.HasPrefix(a.env.Dir, "//") }

func hasDrive(path string) bool { return len(path) >= 3 && path[1:3] == ":/" }

// path spells a typed path with slashes.
func (a *app) path(typed string) string {
	if a.onWindows() {
		return strings.ReplaceAll(typed, `\`, "/")
	}
	return typed
}

// absolute leaves ".." to the file system, which knows about symbolic links.
func (a *app) absolute(typed string) string {
	path := a.path(typed)
	switch {
	case a.onWindows() && disk.Volume(path) != "":
		return path
	case strings.HasPrefix(path, "/"):
		return disk.Volume(a.env.Dir) + path
	}
	return strings.TrimSuffix(a.env.Dir, "/") + "/" + path
}
