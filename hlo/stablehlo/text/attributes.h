#ifndef PICOHLO_HLO_STABLEHLO_TEXT_ATTRIBUTES_H_
#define PICOHLO_HLO_STABLEHLO_TEXT_ATTRIBUTES_H_

#include <string_view>

#include "hlo/stablehlo/text/lexer.h"
#include "hlo/stablehlo/tree/fields.h"

namespace picohlo::stablehlo {

// Fills the attribute tree from text. Its errors are the lexer's.
class TextSource final : public Source {
 public:
  // Nodes are made and given up in the order of a stack, so that an op reuses those of the last.
  struct Mark {
    int nodes;
    int items;
    int numbers;
  };

  explicit TextSource(Lexer& in)
      : Source(in.text_bytes(), in.first_error(), in.arena(), in.temp()),
        in_(in),
        nodes_(in.temp()),
        items_(in.temp()),
        numbers_(in.temp()) {}

  void Update(const char* at, Status status) override { in_.Update(at, status); }
  std::string_view Spell(Node& node) override;
  const Sharding* ParseSharding(const char* at, std::string_view text) override;

  Mark mark() const { return {nodes_.size(), items_.size(), numbers_.size()}; }
  void Release(Mark mark);

  // These are null if there is no room.
  Node* NodeAt(const char* at);
  Node* NodeHere() { return NodeAt(in_.Position()); }
  Node* IntegersNode(const char* at, Dims integers);
  Node* ListNode(const char* at, List<Item> items);
  // Reads `[b, 0, f]x[0, i, o]->[b, 0, f]`.
  Node* ReadConvolutionLayouts();
  // Reads `{a = 1, b}`.
  void ReadDictionary(Fields& fields);

 private:
  void Decode(Node& node, Arena& arena) override;
  void DecodeHere(Node& node, Arena& arena);
  void DecodeWord(Node& node, Arena& arena);
  void DecodeNumber(Node& node);
  void DecodeList(Node& node);
  void DecodeDialectAttribute(Node& node);
  void DecodeEntries(Node& node, char closer);
  void DecodeLayouts(Node& node);
  int ReadLayout(std::string_view letters, List<const char*> names);
  void ReadIntegers(char closer, int depth);
  void ExpandAliases(std::string_view text, int depth, TextWriter& out);

  Lexer& in_;
  Vector<Node> nodes_;
  Vector<Item> items_;
  Vector<int64_t> numbers_;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_TEXT_ATTRIBUTES_H_
