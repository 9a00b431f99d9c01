package headless

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/internal/abi"
)

// provideImports defines the imports that wasm/internal/port declares. They
// work on wazero's value stack, which spares each crossing a reflective call.
func provideImports(ctx context.Context, runtime wazero.Runtime) error {
	const i32, f64 = api.ValueTypeI32, api.ValueTypeF64
	builder := runtime.NewHostModuleBuilder("tracelet")
	define := func(name string, params, results []api.ValueType, body func(*Instance, api.Memory, []uint64)) {
		function := api.GoModuleFunc(func(ctx context.Context, module api.Module, stack []uint64) {
			body(ctx.Value(instanceKey{}).(*Instance), module.Memory(), stack)
		})
		builder.NewFunctionBuilder().WithGoModuleFunction(function, params, results).Export(name)
	}
	length, transfer := []api.ValueType{i32}, []api.ValueType{i32, i32, i32, f64}

	define("request", []api.ValueType{i32, i32, i32}, length, func(in *Instance, memory api.Memory, stack []uint64) {
		var err error
		in.held, err = in.serve(abi.Op(stack[0]), abi.Read(view(memory, stack[1], stack[2])))
		stack[0] = in.outcome(len(in.held), err)
	})
	define("take", []api.ValueType{i32}, nil, func(in *Instance, memory api.Memory, stack []uint64) {
		copy(view(memory, stack[0], uint64(len(in.held))), in.held)
	})
	define("give", []api.ValueType{i32, i32}, nil, func(in *Instance, memory api.Memory, stack []uint64) {
		in.given = bytes.Clone(view(memory, stack[0], stack[1]))
	})
	define("read", transfer, length, func(in *Instance, memory api.Memory, stack []uint64) {
		n, err := in.read(uint32(stack[0]), view(memory, stack[1], stack[2]), int64(api.DecodeF64(stack[3])))
		if n > 0 || errors.Is(err, io.EOF) {
			err = nil
		}
		stack[0] = in.outcome(n, err)
	})
	define("write", transfer, length, func(in *Instance, memory api.Memory, stack []uint64) {
		stack[0] = in.outcome(in.write(uint32(stack[0]), view(memory, stack[1], stack[2]), int64(api.DecodeF64(stack[3]))))
	})
	_, err := builder.Instantiate(ctx)
	return err
}

// view is a piece of linear memory, not a copy.
func view(memory api.Memory, pointer, size uint64) []byte {
	piece, ok := memory.Read(uint32(pointer), uint32(size))
	if !ok {
		panic("the module passed a pointer outside its memory")
	}
	return piece
}

func (in *Instance) outcome(length int, err error) uint64 {
	if err != nil {
		in.held = abi.Message{}.Cause(err)
		length = -len(in.held)
	}
	return api.EncodeI32(int32(length))
}

func (in *Instance) read(handle uint32, p []byte, offset int64) (int, error) {
	switch {
	case handle == abi.Stdin:
		return io.ReadAtLeast(in.host.Stdin, p, 1) // The module takes an empty read for the end.
	case offset == abi.Sequential:
		return in.files[handle].Read(p)
	}
	return in.files[handle].ReadAt(p, offset)
}

func (in *Instance) write(handle uint32, p []byte, offset int64) (int, error) {
	switch {
	case handle == abi.Stdout:
		return in.host.Stdout.Write(p)
	case handle == abi.Stderr:
		return in.host.Stderr.Write(p)
	case offset != abi.Sequential:
		if _, err := in.files[handle].Seek(offset, io.SeekStart); err != nil {
			return 0, err
		}
	}
	return in.files[handle].Write(p)
}

// serve carries out one operation. Its reply is void when there is an error.
func (in *Instance) serve(op abi.Op, request *abi.Reader) (reply abi.Message, err error) {
	files, system := in.host.Files, in.host.System
	switch op {
	case abi.OpOpen:
		file, err := files.OpenFile(request.Text(), request.Flags(), fs.FileMode(request.Uint()))
		if err != nil {
			return nil, err
		}
		in.opened++
		in.files[in.opened] = file
		return reply.Uint(in.opened), nil
	case abi.OpClose:
		handle := request.Uint()
		defer delete(in.files, handle)
		return nil, in.files[handle].Close()
	case abi.OpSize:
		// This moves the position, but a module that asks has begun to give offsets.
		size, err := in.files[request.Uint()].Seek(0, io.SeekEnd)
		return reply.Int(size), err
	case abi.OpTruncate:
		file := in.files[request.Uint()]
		return nil, file.Truncate(request.Int())
	case abi.OpStat:
		info, err := files.Stat(request.Text())
		if err != nil {
			return nil, err
		}
		return reply.Info(describe(info)), nil
	case abi.OpLstatAll:
		for _, info := range files.LstatAll(request.Texts()) {
			reply = reply.Info(info)
		}
		return reply, nil
	case abi.OpReadDir:
		entries, err := files.ReadDir(request.Text())
		reply = reply.Uint(uint32(len(entries)))
		for _, entry := range entries {
			reply = reply.Text(entry.Name()).Info(describe(entry))
		}
		return reply, err
	case abi.OpMkdirAll:
		return nil, files.MkdirAll(request.Text(), fs.FileMode(request.Uint()))
	case abi.OpRename:
		return nil, files.Rename(request.Text(), request.Text())
	case abi.OpRemove:
		return nil, files.Remove(request.Text())
	case abi.OpReadlink:
		target, err := files.Readlink(request.Text())
		return reply.Text(target), err
	case abi.OpRealpath:
		resolved, err := files.Realpath(request.Text())
		return reply.Text(resolved), err
	case abi.OpSetModTime:
		return nil, files.SetModTime(request.Text(), time.Unix(0, request.Int()))
	case abi.OpSync:
		return nil, files.Sync(request.Text())
	case abi.OpRun:
		out, err := system.Run(host.Command{
			Args: request.Texts(), Dir: request.Text(), Env: request.Texts(),
			Stdin: bytes.Clone(request.Bytes()), Timeout: time.Duration(request.Int()), StdoutFile: request.Text(),
			Detached: request.Bool(),
		})
		return reply.Bytes(out.Stdout).Bytes(out.Stderr).Int(int64(out.ExitCode)), err
	case abi.OpGetenv:
		return reply.Text(system.Getenv(request.Text())), nil
	case abi.OpNow:
		return reply.Int(system.Now().UnixNano()), nil
	case abi.OpUTCOffset:
		_, offset := system.Now().Zone()
		return reply.Int(int64(offset)), nil
	case abi.OpSleep:
		system.Sleep(time.Duration(request.Int()))
		return nil, nil
	case abi.OpPID:
		return reply.Int(int64(system.PID())), nil
	case abi.OpAlive:
		return reply.Bool(system.Alive(int(request.Int()))), nil
	}
	return nil, fmt.Errorf("this host is older than the module: it has no operation %d", op)
}

func describe(info fs.FileInfo) host.Info {
	return host.Info{Exists: true, Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime().UnixNano()}
}
