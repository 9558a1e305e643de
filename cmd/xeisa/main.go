// Xeisa decodes Intel GPU machine code and says what really changed between kernels.
package main

import (
	"github.com/xeisa/xeisa/internal/cli"
	_ "github.com/xeisa/xeisa/internal/hugepages"
)

func main() {
	tuneCollector()
	program().Main()
}

func program() *cli.Program {
	return &cli.Program{
		Name:     "xeisa",
		Summary:  "xeisa decodes Intel GPU machine code (DG2, PVC, Xe2) and says what really changed between kernels.",
		Commands: []cli.Command{diffCommand(), disCommand(), statsCommand(), checkCommand(), explainCommand()},
		Examples: []cli.Example{
			{Line: "diff before/ after/", Purpose: "compare two folders of ONEDNN_JIT_DUMP=1 dumps"},
			{Line: "diff old-driver.bin new-driver.bin", Purpose: "compare two binaries"},
			{Line: "dis dnnl_dump_gpu_gemm_kernel.0.bin", Purpose: "list a kernel as IGA does"},
			{Line: "stats dumps/", Purpose: "find the GEMM among many kernels"},
		},
	}
}
