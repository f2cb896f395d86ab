package peers

import (
	"bytes"
	"encoding/gob"
	"errors"
)

// First is the number of the member that decides and prints.
const First = 0

// Group is one member's view of all.
type Group interface {
	// Number is this member's, counted from 0.
	Number() int
	Size() int
	// Broadcast returns the first member's message.
	Broadcast(message []byte) ([]byte, error)
	// Gather returns everybody's message to the first member, and nothing to the others.
	Gather(message []byte) ([][]byte, error)
	// Exchange takes a message for each member, and returns one from each.
	Exchange(messages [][]byte) ([][]byte, error)
}

// outcome is a value or the reason why there is none.
type outcome[T any] struct {
	Value   T
	Failure string
}

func encode[T any](value T, failure error) []byte {
	var encoded bytes.Buffer
	if failure == nil {
		failure = gob.NewEncoder(&encoded).Encode(outcome[T]{Value: value})
	}
	if failure != nil {
		encoded.Reset()
		_ = gob.NewEncoder(&encoded).Encode(struct{ Failure string }{failure.Error()}) // A string always encodes.
	}
	return encoded.Bytes()
}

func decode[T any](message []byte) (T, error) {
	var decoded outcome[T]
	err := gob.NewDecoder(bytes.NewReader(message)).Decode(&decoded)
	if err == nil && decoded.Failure != "" {
		err = errors.New(decoded.Failure)
	}
	return decoded.Value, err
}

func decodeAll[T any](messages [][]byte) ([]T, error) {
	values := make([]T, len(messages))
	for i, message := range messages {
		var err error
		values[i], err = decode[T](message)
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Tell returns the first member's value and error to all. Those of the others do not count.
func Tell[T any](group Group, value T, failure error) (T, error) {
	var message []byte
	if group.Number() == First {
		message = encode(value, failure)
	}
	message, err := group.Broadcast(message)
	if err != nil {
		return value, err
	}
	return decode[T](message)
}

// Collect returns everybody's value to the first member. Only that one learns of the others' errors, so it must Tell them next.
func Collect[T any](group Group, value T, failure error) ([]T, error) {
	messages, err := group.Gather(encode(value, failure))
	if err != nil {
		return nil, err
	}
	return decodeAll[T](messages)
}

// Agree has the first member make one result of everybody's value, and returns that to all.
func Agree[T, Result any](group Group, value T, failure error, decide func([]T) (Result, error)) (Result, error) {
	var result Result
	values, err := Collect(group, value, failure)
	if err == nil && group.Number() == First {
		result, err = decide(values)
	}
	return Tell(group, result, err)
}

// FirstFailure returns to all the error of the first member that has one.
func FirstFailure(group Group, failure error) error {
	_, err := Agree(group, true, failure, func([]bool) (bool, error) { return true, nil })
	return err
}

// Deal takes a value for each member, and returns one from each. With an error there need be no values.
func Deal[T any](group Group, values []T, failure error) ([]T, error) {
	messages := make([][]byte, group.Size())
	for member := range messages {
		var value T
		if failure == nil {
			value = values[member]
		}
		messages[member] = encode(value, failure)
	}
	messages, err := group.Exchange(messages)
	if err != nil {
		return nil, err
	}
	return decodeAll[T](messages)
}
