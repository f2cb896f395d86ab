package naming

import (
	"regexp"
	"slices"

	"github.com/pathtune/pathtune/internal/cxx"
)

// Libraries make most of their kernels from a few templates, whose arguments say what each does.
var (
	wrappedKernel = regexp.MustCompile(`^(?:void )?cutlass::(?:Kernel2?|device_kernel)<(\w+)>`)
	// appliedFunction is what PyTorch's general kernels apply, such as CUDAFunctor_add or gelu_kernel_cuda.
	appliedFunction = regexp.MustCompile(`\w+_kernel_(?:cuda|impl)\b|\b\w*Functor_?\w*|\b\w+Ops?\b`)
	// generalWords say nothing of what a kernel does.
	generalWords = []string{"BinaryFunctor", "AUnaryFunctor", "BUnaryFunctor", "gpu_kernel_impl", "ReduceOp", "Functor"}
	// generalKernel matches the end of such a template's name.
	generalKernel = regexp.MustCompile(`(elementwise|reduce|multi_tensor_apply)_kernel$`)
)

// nameAsKernel drops PyTorch's namespaces, and adds what a general kernel applies.
func (s *symbol) nameAsKernel(fullName string) {
	if wrapped := wrappedKernel.FindStringSubmatch(fullName); wrapped != nil {
		s.scopes = []cxx.Scope{{Name: wrapped[1]}}
		return
	}
	if len(s.scopes) < 2 || s.scopes[0].Name != "at" {
		return
	}
	own := s.scopes[len(s.scopes)-1]
	isGeneral := func(word string) bool { return slices.Contains(generalWords, word) }
	applied := slices.DeleteFunc(appliedFunction.FindAllString(fullName, -1), isGeneral)
	if generalKernel.MatchString(own.Name) && len(applied) > 0 {
		own = cxx.Scope{Name: applied[0] + " (" + generalKernel.FindStringSubmatch(own.Name)[1] + ")"}
	}
	s.scopes = []cxx.Scope{own}
}
