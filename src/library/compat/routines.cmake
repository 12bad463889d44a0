# The routines of CLBlast's and CBLAS's interfaces. wrappers.cmake makes the functions from these.
#
# A row is a routine's name in clvet/blas_classic.hpp, the prefixes that name its types, and its
# parameters. CBLAS has no halves. An operand is NAME:SHAPE, with + before it if it is updated and
# = if it is only written. cblas_call.hpp explains the shapes that CBLAS has.

set(every S,D,C,Z,H)
set(real S,D,H)
set(norms S,D,Sc,Dz,H)
set(searches iS,iD,iC,iZ,iH)
set(triangular layout triangle transpose diagonal)

# Level 1
both(rotg     S,D         +a:one +b:one =c:one =s:one)
both(rotmg    S,D         +d1:one +d2:one +x1:one y1:value +param:five)
both(rot      S,D         n +x:n +y:n cosine sine)
cblas(rot     Cs,Zd       n +x:n +y:n cosine sine)
both(rotm     S,D         n +x:n +y:n param:five)
both(swap     ${every}    n +x:n +y:n)
both(scal     ${every}    n alpha +x:n_forward)
cblas(scal    Cs,Zd       n real_alpha +x:n_forward)
both(copy     ${every}    n x:n =y:n)
both(axpy     ${every}    n alpha x:n +y:n)
both(dot      ${real}     n result x:n y:n)
both(dotu     C,Z         n result x:n y:n)
both(dotc     C,Z         n result x:n y:n)
both(nrm2     ${norms}    n real_result x:n)
both(asum     ${norms}    n real_result x:n_forward)
both(amax     ${searches} n index x:n_forward)
clblast(sum   ${norms}    n result x:n)
clblast(amin  ${searches} n index x:n)
clblast(max   ${searches} n index x:n)
clblast(min   ${searches} n index x:n)

# Level 2
both(gemv ${every} layout transpose m n alpha a:m_by_n x:op_columns beta +y:op_rows)
both(gbmv ${every} layout transpose m n kl ku alpha a:band x:op_columns beta +y:op_rows)
both(hemv C,Z      layout triangle n alpha a:triangle x:n beta +y:n)
both(hbmv C,Z      layout triangle n width alpha a:half_band x:n beta +y:n)
both(hpmv C,Z      layout triangle n alpha a:packed x:n beta +y:n)
both(symv ${real}  layout triangle n alpha a:triangle x:n beta +y:n)
both(sbmv ${real}  layout triangle n width alpha a:half_band x:n beta +y:n)
both(spmv ${real}  layout triangle n alpha a:packed x:n beta +y:n)
both(trmv ${every} ${triangular} n a:triangle +x:n)
both(tbmv ${every} ${triangular} n width a:half_band +x:n)
both(tpmv ${every} ${triangular} n a:packed +x:n)
both(trsv S,D,C,Z  ${triangular} n a:triangle +x:n)
both(tbsv S,D,C,Z  ${triangular} n width a:half_band +x:n)
both(tpsv S,D,C,Z  ${triangular} n a:packed +x:n)
both(ger  ${real}  layout m n alpha x:m y:n +a:m_by_n)
both(geru C,Z      layout m n alpha x:m y:n +a:m_by_n)
both(gerc C,Z      layout m n alpha x:m y:n +a:m_by_n)
both(her  C,Z      layout triangle n real_alpha x:n +a:triangle)
both(hpr  C,Z      layout triangle n real_alpha x:n +a:packed)
both(her2 C,Z      layout triangle n alpha x:n y:n +a:triangle)
both(hpr2 C,Z      layout triangle n alpha x:n y:n +a:packed)
both(syr  ${real}  layout triangle n alpha x:n +a:triangle)
both(spr  ${real}  layout triangle n alpha x:n +a:packed)
both(syr2 ${real}  layout triangle n alpha x:n y:n +a:triangle)
both(spr2 ${real}  layout triangle n alpha x:n y:n +a:packed)

# Level 3
both(gemm  ${every} layout transpose transpose_b m n k alpha a:m_by_k b:k_by_n beta +c:m_by_n
                    temporary)
both(symm  ${every} layout side triangle m n alpha a:beside b:m_by_n beta +c:m_by_n)
both(hemm  C,Z      layout side triangle m n alpha a:beside b:m_by_n beta +c:m_by_n)
both(syrk  ${every} layout triangle plain n k alpha a:n_by_k beta +c:triangle)
both(herk  C,Z      layout triangle adjoint n k real_alpha a:n_by_k real_beta +c:triangle)
both(syr2k ${every} layout triangle plain n k alpha a:n_by_k b:n_by_k beta +c:triangle)
both(her2k C,Z      layout triangle adjoint n k alpha a:n_by_k b:n_by_k real_beta +c:triangle)
both(trmm  ${every} layout side triangle transpose diagonal m n alpha a:beside +b:m_by_n)
both(trsm  S,D,C,Z  layout side triangle transpose diagonal m n alpha a:beside +b:m_by_n)

# CLBlast's own
clblast(had      ${every} n alpha x:n y:n beta +z:n)
clblast(omatcopy ${every} layout transpose m n alpha a:dense =b:dense)
clblast(im2col   ${every} window im:tensor =col:tensor)
clblast(col2im   ${every} window col:tensor +im:tensor)
clblast(convgemm ${real}  window filters batches im:tensor kernel:tensor =out:tensor)
clblast(axpy_batched ${every} n alphas x:listed +y:listed batches)
clblast(gemm_batched ${every}
        layout transpose transpose_b m n k alphas a:listed b:listed betas +c:listed batches)
clblast(gemm_strided_batched ${every}
        layout transpose transpose_b m n k alpha a:strided b:strided beta +c:strided batches)

# CLBlast's tuners, by the number of sizes that they take
tuners(1 Xaxpy Xdot)
tuners(2 Xgemv Xger Copy Pad Transpose Padtranspose)
tuners(3 Xgemm XgemmDirect Invert)
