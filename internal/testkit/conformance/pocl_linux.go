package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// openCL is the first device of the first platform, which is meant to be PoCL's.
type openCL struct {
	library, device, context, queue uintptr
}

// call returns a handle or a status.
//
//go:uintptrescapes
func (cl *openCL) call(name string, arguments ...uintptr) uintptr {
	function, err := purego.Dlsym(cl.library, name)
	if err != nil {
		panic(err) // all are in OpenCL 1.0
	}
	result, _, _ := purego.SyscallN(function, arguments...)
	return result
}

var connect = sync.OnceValues(func() (cl *openCL, err error) {
	const anyDevice = 0xFFFFFFFF
	// Plain loops compile fastest, and the answers have a cache of their own.
	os.Setenv("POCL_WORK_GROUP_METHOD", "loops")
	os.Setenv("POCL_KERNEL_CACHE", "0")
	os.Setenv("POCL_DEVICES", "basic")
	cl = new(openCL)
	if cl.library, err = purego.Dlopen("libOpenCL.so.1", purego.RTLD_NOW); err != nil {
		return nil, err
	}
	var platform uintptr
	if int32(cl.call("clGetPlatformIDs", 1, uintptr(unsafe.Pointer(&platform)), 0)) != 0 ||
		int32(cl.call("clGetDeviceIDs", platform, anyDevice, 1, uintptr(unsafe.Pointer(&cl.device)), 0)) != 0 {
		return nil, errors.New("no OpenCL device: install PoCL")
	}
	cl.context = cl.call("clCreateContext", 0, 1, uintptr(unsafe.Pointer(&cl.device)), 0, 0, 0)
	cl.queue = cl.call("clCreateCommandQueue", cl.context, cl.device, 0, 0)
	return cl, nil
})

// answers returns the output of each of a program's kernels, one after another.
func answers(p *program) (all []byte, err error) {
	const buildLog = 0x1183
	cl, err := connect()
	if err != nil {
		return nil, err
	}
	source, options := &[]byte(p.reference + "\x00")[0], &[]byte("-w -cl-opt-disable\x00")[0]
	built := cl.call("clCreateProgramWithSource", cl.context, 1, uintptr(unsafe.Pointer(&source)), 0, 0)
	defer cl.call("clReleaseProgram", built)
	if int32(cl.call("clBuildProgram", built, 0, 0, uintptr(unsafe.Pointer(options)), 0, 0)) != 0 {
		log := make([]byte, 1<<20)
		cl.call("clGetProgramBuildInfo", built, cl.device, buildLog, uintptr(len(log)), uintptr(unsafe.Pointer(&log[0])), 0)
		return nil, fmt.Errorf("PoCL: %.1500s", bytes.TrimRight(log, "\x00"))
	}
	for _, name := range p.kernels {
		out, err := cl.run(built, name, p)
		if err != nil {
			return nil, err
		}
		all = append(all, out...)
	}
	return all, nil
}

func (cl *openCL) run(built uintptr, name string, p *program) ([]byte, error) {
	const copyHostPointer, blocking = 1 << 5, 1
	kernel := cl.call("clCreateKernel", built, uintptr(unsafe.Pointer(&[]byte(name + "\x00")[0])), 0)
	defer cl.call("clReleaseKernel", kernel)
	launch := p.launch()
	buffers := make([]uintptr, len(launch.Arguments))
	for i, a := range launch.Arguments {
		size, value := a.Local+len(a.Value), unsafe.Pointer(unsafe.SliceData(a.Value))
		if a.Buffer != nil {
			buffers[i] = cl.call("clCreateBuffer", cl.context, copyHostPointer, uintptr(len(a.Buffer)), uintptr(unsafe.Pointer(&a.Buffer[0])), 0)
			defer cl.call("clReleaseMemObject", buffers[i])
			size, value = int(unsafe.Sizeof(buffers[i])), unsafe.Pointer(&buffers[i])
		}
		if status := int32(cl.call("clSetKernelArg", kernel, uintptr(i), uintptr(size), uintptr(value))); status != 0 {
			return nil, fmt.Errorf("PoCL: error %d for argument %d of %s", status, i, name)
		}
	}
	out := launch.Arguments[outputArgument].Buffer
	status := int32(cl.call("clEnqueueNDRangeKernel", cl.queue, kernel, 1, 0, uintptr(unsafe.Pointer(&launch.Global[0])), uintptr(unsafe.Pointer(&launch.Local[0])), 0, 0, 0))
	if status == 0 {
		status = int32(cl.call("clEnqueueReadBuffer", cl.queue, buffers[outputArgument], blocking, 0, uintptr(len(out)), uintptr(unsafe.Pointer(&out[0])), 0, 0, 0))
	}
	if status != 0 {
		return nil, fmt.Errorf("PoCL: error %d from %s", status, name)
	}
	return out, nil
}
