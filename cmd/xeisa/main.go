// Xeisa decodes Intel GPU machine code and says what really changed between kernels.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/internal/command"
	_ "github.com/xeisa/xeisa/internal/hugepages"
)

func main() {
	tuneCollector()
	os.Exit(int(command.Execute(program(), os.Args[1:])))
}

func program() *cobra.Command {
	root := &cobra.Command{
		Use:   "xeisa",
		Short: "xeisa decodes Intel GPU machine code (DG2, PVC, Xe2, Xe3) and says what really changed between kernels.",
		Example: `  # compare two folders of ONEDNN_JIT_DUMP=1 dumps
  xeisa diff before/ after/
  # compare two binaries
  xeisa diff old-driver.bin new-driver.bin
  # list a kernel as IGA does
  xeisa dis dnnl_dump_gpu_gemm_kernel.0.bin
  # find the GEMM among many kernels
  xeisa stats dumps/`,
	}
	root.AddCommand(diffCommand(), disCommand(), asmCommand(), statsCommand(), checkCommand(), runCommand(), explainCommand())
	return root
}
