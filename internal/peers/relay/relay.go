package relay

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
)

// The launchers say in these variables which process this is, and how many there are. The innermost launcher comes first.
var (
	numberVariables = []string{"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"}
	sizeVariables   = []string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}
)

func firstNumberIn(variables []string, otherwise int) int {
	for _, variable := range variables {
		if number, err := strconv.Atoi(os.Getenv(variable)); err == nil {
			return number
		}
	}
	return otherwise
}

// NumberFromLauncher returns this process's, before it has joined the others. Without a launcher it is 0.
func NumberFromLauncher() int { return firstNumberIn(numberVariables, 0) }

// SizeFromLauncher returns how many processes were started together. Without a launcher it is 1.
func SizeFromLauncher() int { return firstNumberIn(sizeVariables, 1) }

// ErrLost says that MPI has ended the job. It has told why.
var ErrLost = errors.New("the connection to the other processes is lost")

// ErrOtherMPI is the remedy for a failure that all processes have alike.
var ErrOtherMPI = errors.New("name the launcher's own with --mpicc, or give srun its kind, as with --mpi=pmix")

// Relay is a peers.Group over MPI.
type Relay struct {
	number, size int
	program      *exec.Cmd
	requests     *bufio.Writer
	answers      *bufio.Reader
}

// Start joins the other processes. It takes the mpicc to use, which may be empty, and where MPI may print.
func Start(compiler string, messages io.Writer) (*Relay, error) {
	path, err := build(compiler)
	if err != nil {
		return nil, err
	}
	program := exec.Command(path)
	program.Stderr = messages
	requests, _ := program.StdinPipe() // Both fail only for a program that has started.
	answers, _ := program.StdoutPipe()
	if err := program.Start(); err != nil {
		return nil, err
	}

	r := &Relay{program: program, requests: bufio.NewWriter(requests), answers: bufio.NewReader(answers)}
	var place [2]int32
	if err := binary.Read(r.answers, binary.NativeEndian, &place); err != nil {
		return nil, fmt.Errorf("MPI did not start (%w); %w", program.Wait(), ErrOtherMPI)
	}
	r.number = int(place[0])
	r.size = int(place[1])
	if started := SizeFromLauncher(); r.size == 1 && started > 1 {
		r.Close()
		return nil, fmt.Errorf("%d processes were started, but in mpicc's MPI each is alone; %w", started, ErrOtherMPI)
	}
	return r, nil
}

// Close leaves MPI, once all have come so far.
func (r *Relay) Close() {
	r.requests.WriteString("Q")
	_ = r.requests.Flush() // The relay may be gone already, and has then said why.
	_ = r.program.Wait()
}

// Number implements peers.Group.
func (r *Relay) Number() int { return r.number }

// Size implements peers.Group.
func (r *Relay) Size() int { return r.size }

// Broadcast implements peers.Group.
func (r *Relay) Broadcast(message []byte) ([]byte, error) {
	answer, err := r.ask("B", [][]byte{message})
	if err != nil {
		return nil, err
	}
	return answer[0], nil
}

// Gather implements peers.Group.
func (r *Relay) Gather(message []byte) ([][]byte, error) { return r.ask("G", [][]byte{message}) }

// Exchange implements peers.Group.
func (r *Relay) Exchange(messages [][]byte) ([][]byte, error) { return r.ask("X", messages) }

func (r *Relay) ask(letter string, messages [][]byte) ([][]byte, error) {
	header := binary.NativeEndian.AppendUint32([]byte(letter), uint32(len(messages)))
	for _, message := range messages {
		header = binary.NativeEndian.AppendUint32(header, uint32(len(message)))
	}
	r.requests.Write(header)
	for _, message := range messages {
		r.requests.Write(message)
	}
	if r.requests.Flush() != nil {
		return nil, ErrLost
	}

	answer, err := r.readList()
	if err != nil {
		return nil, ErrLost
	}
	return answer, nil
}

func (r *Relay) readList() ([][]byte, error) {
	var count int32
	if err := binary.Read(r.answers, binary.NativeEndian, &count); err != nil {
		return nil, err
	}
	lengths := make([]int32, count)
	if err := binary.Read(r.answers, binary.NativeEndian, lengths); err != nil {
		return nil, err
	}
	messages := make([][]byte, count)
	for i, length := range lengths {
		messages[i] = make([]byte, length)
		if _, err := io.ReadFull(r.answers, messages[i]); err != nil {
			return nil, err
		}
	}
	return messages, nil
}
