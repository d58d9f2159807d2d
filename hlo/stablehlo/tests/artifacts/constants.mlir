// Every way in which elements are stored.
func.func @main() -> (tensor<2xf32>, tensor<3xi1>, tensor<10xi1>, tensor<20xi1>, tensor<5xi1>, tensor<2xi4>, tensor<2xui4>, tensor<2xcomplex<f64>>, tensor<0x2xui8>, tensor<3xbf16>, tensor<2xf8E4M3FN>, tensor<2xi64>, tensor<64xui8>, tensor<32xf32>) {
  %0 = stablehlo.constant dense<[1.5, -2.0]> : tensor<2xf32>
  %1 = stablehlo.constant dense<[true, false, true]> : tensor<3xi1>
  %2 = stablehlo.constant dense<[true, false, true, false, false, false, false, false, false, true]> : tensor<10xi1>
  %3 = stablehlo.constant dense<true> : tensor<20xi1>
  %4 = stablehlo.constant dense<true> : tensor<5xi1>
  %5 = stablehlo.constant dense<[-3, 3]> : tensor<2xi4>
  %6 = stablehlo.constant dense<[15, 0]> : tensor<2xui4>
  %7 = stablehlo.constant dense<(1.5, -1.0)> : tensor<2xcomplex<f64>>
  %8 = stablehlo.constant dense<> : tensor<0x2xui8>
  %9 = stablehlo.constant dense<2.0> : tensor<3xbf16>
  %10 = stablehlo.constant dense<[0.5, 448.0]> : tensor<2xf8E4M3FN>
  %11 = stablehlo.constant dense<[-9223372036854775807, 5]> : tensor<2xi64>
  %12 = stablehlo.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63]> : tensor<64xui8>
  %13 = stablehlo.constant dense<[0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5, 11.5, 12.5, 13.5, 14.5, 15.5, 16.5, 17.5, 18.5, 19.5, 20.5, 21.5, 22.5, 23.5, 24.5, 25.5, 26.5, 27.5, 28.5, 29.5, 30.5, 31.5]> : tensor<32xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13 : tensor<2xf32>, tensor<3xi1>, tensor<10xi1>, tensor<20xi1>, tensor<5xi1>, tensor<2xi4>, tensor<2xui4>, tensor<2xcomplex<f64>>, tensor<0x2xui8>, tensor<3xbf16>, tensor<2xf8E4M3FN>, tensor<2xi64>, tensor<64xui8>, tensor<32xf32>
}
