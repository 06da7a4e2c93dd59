package server

func (s *server) tree(*any) (any, error) { return nil, nil }
