// Iteration over the IR's intrusive lists.
#ifndef PICOHLO_HLO_IR_INTRUSIVE_LIST_H_
#define PICOHLO_HLO_IR_INTRUSIVE_LIST_H_

namespace picohlo {

// The nodes from `first` on, by their `Next` member. It looks one ahead, so the loop's body may
// remove the current node, and it does not visit a node put just before or after the current one.
template <typename Node, Node* Node::*Next>
class IntrusiveList {
 public:
  class Iterator {
   public:
    explicit Iterator(Node* node) : node_(node), ahead_(node != nullptr ? node->*Next : nullptr) {}
    Node* operator*() const { return node_; }
    void operator++() { *this = Iterator(ahead_); }
    bool operator!=(const Iterator& other) const { return node_ != other.node_; }

   private:
    Node* node_;
    Node* ahead_;
  };

  explicit IntrusiveList(Node* first) : first_(first) {}
  Iterator begin() const { return Iterator(first_); }
  Iterator end() const { return Iterator(nullptr); }

 private:
  Node* first_;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_INTRUSIVE_LIST_H_
